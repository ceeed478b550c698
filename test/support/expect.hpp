#pragma once

#include "netdryrun/base/text.hpp"

#include <boost/test/unit_test.hpp>

#define EXPECT_CONTAINS(text, part)                                                                          \
    do {                                                                                                     \
        const auto whole = std::string(text);                                                                \
        BOOST_TEST(netdryrun::contains(whole, part), "'" << whole << "' lacks '" << (part) << "'");          \
    } while (false)
