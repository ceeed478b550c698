#include "probe.hpp"

#include <cstdio>

int main(int argc, char** argv) {
    namespace probe = netdryrun::probe;
    const std::map<std::string_view, std::string (*)(probe::Options&)> verbs{
        {"ping", probe::ping},       {"connect", probe::connect}, {"listen", probe::listen},
        {"release", probe::release}, {"route", probe::route},     {"sweep", probe::sweep},
        {"echo", probe::echo}};
    try {
        const std::vector<std::string> arguments(argv + 1, argv + argc);
        if (arguments.empty() || !verbs.contains(arguments.front()))
            throw std::runtime_error("only netdryrun runs this program");
        probe::Options options;
        for (const auto& argument : std::span(arguments).subspan(1))
            options[argument.substr(0, argument.find('='))] = argument.substr(argument.find('=') + 1);
        return std::fputs(verbs.at(arguments.front())(options).c_str(), stdout) < 0 ? 1 : 0;
    } catch (const std::exception& error) {
        static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
        return 1;
    }
}
