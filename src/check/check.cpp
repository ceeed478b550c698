#include "netdryrun/check/check.hpp"

namespace netdryrun::check {

const std::vector<const CheckType*>& check_types() {
    static const std::vector types{&bgp_session, &bgp_prefixes, &route, &bgp_route, &ping};
    return types;
}

} // namespace netdryrun::check
