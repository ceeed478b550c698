#define BOOST_TEST_MODULE netdryrun
#include <boost/test/unit_test.hpp>
