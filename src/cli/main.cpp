#include "netdryrun/cli/settings.hpp"
#include "netdryrun/lab/netns_keeper.hpp"

int main(int argc, char** argv) {
    if (argc == 2 && argv[1] == netdryrun::lab::netns::keeper_argument)
        return netdryrun::lab::netns::keeper_main();
    return netdryrun::cli::main(argc, argv);
}
