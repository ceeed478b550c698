#include "netdryrun/input/yaml.hpp"
#include "support/expect.hpp"

using namespace netdryrun;

BOOST_AUTO_TEST_SUITE(yaml)

namespace {

input::YamlPtr parsed(std::string_view bytes) {
    input::Problems problems("f");
    auto document = input::parse_yaml(input::decode(bytes), problems);
    problems.throw_if_any();
    return document;
}

std::string refusal(std::string_view bytes) {
    try {
        parsed(bytes);
    } catch (const input::InvalidInput& invalid) {
        return invalid.what();
    }
    return "accepted";
}

std::string repeated(std::string_view text, std::size_t times) {
    std::string result;
    while (times-- > 0)
        result += text;
    return result;
}

} // namespace

BOOST_AUTO_TEST_CASE(an_unclosed_quote_never_swallows_later_lines) {
    const std::string message = "this quote is not closed, so it swallows the lines after it";
    BOOST_TEST(refusal("- name: \"a\n- name: b\n- name: c\n") == "f:1:9: " + message);
    BOOST_TEST(refusal("- name: \"a\n- name: b") == "f:1:9: " + message);
    BOOST_TEST(refusal("- name: 'a\n- name: the customers'\n") == "f:1:9: " + message);
    BOOST_TEST(refusal("- name: 'a\n  present: false'\n") == "f:1:9: " + message);
    EXPECT_CONTAINS(refusal("- name: &x \"a\n- name: b\n"), message);
    BOOST_TEST(parsed("name: \"a\n  b\"\n")->find("name")->text == "a b");
    BOOST_TEST(parsed("name: 'it''s \\'\n")->find("name")->text == "it's \\");
}

BOOST_AUTO_TEST_CASE(nothing_is_dropped_silently) {
    BOOST_TEST(refusal("a: 1\nb: 2\na: 3\n") == "f:3:1: the key 'a' is repeated; it is first on line 1");
    EXPECT_CONTAINS(refusal("a: 1\n---\nb: 2\n"), "f:2:1: a second YAML document");
    EXPECT_CONTAINS(refusal("{a: 1} b\n"), "stray text");
    EXPECT_CONTAINS(refusal("{a: 1},\n"), "stray text");
    EXPECT_CONTAINS(refusal("a: !env X\n"), "the tag '!env'");
    BOOST_TEST(refusal("---\na: 1\n---\n# the end\n") == "accepted");
}

BOOST_AUTO_TEST_CASE(merges_yield_to_own_and_earlier_keys) {
    const auto document = parsed("x: &x {a: 1, b: 1}\ny: &y {b: 2, c: 2}\nz: {<<: [*x, *y], a: 3}\n");
    const auto& merged = *document->find("z");
    BOOST_TEST(merged.entries.size() == 3U);
    BOOST_TEST(merged.find("a")->text + merged.find("b")->text + merged.find("c")->text == "312");
}

BOOST_AUTO_TEST_CASE(files_read_the_same_however_they_were_saved) {
    using namespace std::string_view_literals;
    for (const auto bytes : {"\xef\xbb\xbf"
                             "a: 1\r\nb: 2\r\n"sv,
                             "a: 1\rb: 2\r"sv, "a: 1 # caf\xe9\nb: 2"sv,
                             "\xff\xfe"
                             "b\0:\0 \0"
                             "2\0"sv,
                             "\xfe\xff\0b\0:\0 \0"
                             "2"sv})
        BOOST_TEST(parsed(bytes)->find("b")->text == "2");
    EXPECT_CONTAINS(refusal("a: caf\xe9\n"), "f:1:4: this text is not UTF-8");
    EXPECT_CONTAINS(refusal("a:\n\tb: 1\n"), "not tabs");
    EXPECT_CONTAINS(refusal("a:\u00a0b\nc: 1\n"), "non-breaking space");
    EXPECT_CONTAINS(refusal("```yaml\na: 1\n```\n"), "Markdown fence");
    EXPECT_CONTAINS(refusal("a: 2001:db8::\n"), "put quotes around");
}

BOOST_AUTO_TEST_CASE(oversized_input_is_refused) {
    EXPECT_CONTAINS(refusal(repeated("[", 100) + repeated("]", 100)), "nested deeper");
    EXPECT_CONTAINS(refusal(repeated("[", 100'000)), "nested deeper");
    EXPECT_CONTAINS(refusal(repeated("- a\n", input::most_list_entries + 1)), "list entries");
    EXPECT_CONTAINS(refusal("a: &a [*a]"), "refers to the value that holds it");
    std::string bomb = "a0: &a0 [x, x]\n";
    for (int level = 1; level < 30; ++level)
        bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", level, level - 1);
    EXPECT_CONTAINS(refusal(bomb), "each use of an alias");
}

BOOST_AUTO_TEST_SUITE_END()
