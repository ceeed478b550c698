#include "netdryrun/cli/settings.hpp"
#include "netdryrun/runtime/netns/keeper.hpp"

int main(int argc, char** argv) {
    if (argc == 2 && argv[1] == netdryrun::runtime::netns::keeper_argument)
        return netdryrun::runtime::netns::keeper_main();
    return netdryrun::cli::main(argc, argv);
}
