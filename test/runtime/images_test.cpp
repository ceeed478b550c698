#include "netdryrun/runtime/images/cache.hpp"
#include "support/expect.hpp"

using namespace netdryrun;

BOOST_AUTO_TEST_SUITE(cached_images)

namespace {

using runtime::images::Name;

std::string add_image(runtime::images::Cache& cache, const std::string& name, const std::string& content) {
    const auto draft = cache.begin_draft();
    fs::create_directory(draft.root());
    write_file(draft.config(), R"({"config": {"Env": ["A=b=c"], "Entrypoint": null, "Cmd": ["sh"]}})");
    auto digest = "sha256:" + sha256(content);
    cache.add(draft, Name::parse(name), digest);
    return digest;
}

} // namespace

BOOST_AUTO_TEST_CASE(all_ways_to_write_a_name_come_to_one) {
    const auto digest = "sha256:" + sha256("");
    BOOST_TEST(Name::parse("docker.io/library/alpine").str() == "alpine:latest");
    BOOST_TEST(Name::parse("localhost:5000/team/frr").str() == "localhost:5000/team/frr:latest");
    BOOST_TEST(Name::parse("team/frr:10@" + digest).str() == "team/frr@" + digest);
    for (const auto* wrong : {"", "-x", "a b", "a:", "a@sha256:../..", "a@"})
        BOOST_TEST(!Name::parse(wrong).is_valid(), wrong);
}

BOOST_AUTO_TEST_CASE(only_a_registry_on_loopback_may_do_without_tls) {
    for (const auto* name : {"localhost/a", "localhost:5000/a:1", "127.0.0.1:5000/a"})
        BOOST_TEST(Name::parse(name).is_on_loopback(), name);
    for (const auto* name : {"localhost:5000", "localhost.example/a", "127.0.0.1.example/a", "192.0.2.1/a"})
        BOOST_TEST(!Name::parse(name).is_on_loopback(), name);
}

BOOST_AUTO_TEST_CASE(an_image_stays_while_it_has_a_name_or_a_user) {
    const TemporaryFolder folder;
    runtime::images::Cache cache(folder.path() / "images");
    BOOST_TEST(!cache.find(Name::parse("a")));
    const auto first = add_image(cache, "a", "first");
    auto used = cache.find(Name::parse("elsewhere@" + first)).value();
    BOOST_TEST(used.environment.at("A") == "b=c");

    const auto second = add_image(cache, "a", "second");
    BOOST_TEST(cache.find(Name::parse("a")).value().digest == second);
    BOOST_TEST(fs::exists(used.root));
    used.hold.close();
    BOOST_TEST(cache.give_name(Name::parse("b"), second));
    BOOST_TEST(!fs::exists(used.root));
    BOOST_TEST(cache.list().size() == 2U);
    cache.clear();
    BOOST_TEST(!cache.give_name(Name::parse("b"), second));
}

BOOST_AUTO_TEST_CASE(what_a_killed_pull_left_goes_and_what_a_living_one_has_stays) {
    const TemporaryFolder folder;
    runtime::images::Cache cache(folder.path());
    const auto living = cache.begin_draft();
    const auto left = folder.path() / "drafts/left";
    fs::create_directories(left / "closed/inner");
    fs::permissions(left / "closed", fs::perms::none);
    cache.clear();
    BOOST_TEST(!fs::exists(left));
    BOOST_TEST(fs::exists(living.folder()));
}

BOOST_AUTO_TEST_SUITE_END()
