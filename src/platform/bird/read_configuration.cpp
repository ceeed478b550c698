#include "netdryrun/platform/bird/configuration.hpp"
#include "netdryrun/platform/bird/files.hpp"
#include "netdryrun/platform/bird/reader.hpp"

namespace netdryrun::platform::bird {

// BIRD cannot print what it runs, so this reads the files on the node.
bool Reader::operator()(const net::ConfigurationQuery& /*query*/) {
    // They hold passwords, so no report keeps them.
    const FileFinder find = [this](const std::string& pattern) {
        const auto* reply = dialogue_.ask(print_files(pattern), Dialogue::Role::overview);
        return reply ? printed_files(*reply) : std::vector<SourceFile>();
    };
    const auto* check = dialogue_.ask(check_configuration(), Dialogue::Role::overview);
    const bool is_changed = !find(std::string(changed_config)).empty();
    const auto interfaces = linux_host::read_interfaces(dialogue_);
    if (!dialogue_.wanted().empty())
        return false;
    try {
        Document document(is_changed ? std::string(changed_config) : configured_file(*check), find);
        if (!dialogue_.wanted().empty())
            return false;
        if (document.statements.empty())
            throw Unready("its configuration file is empty or gone");
        state_.configuration = read_configuration(std::move(document), *interfaces);
    } catch (const Error& error) {
        throw Unready("{}", error.what());
    }
    return true;
}

} // namespace netdryrun::platform::bird
