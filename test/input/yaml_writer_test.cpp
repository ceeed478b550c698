#include "netdryrun/input/yaml.hpp"
#include "netdryrun/input/yaml_writer.hpp"
#include "support/expect.hpp"

using namespace netdryrun;
using input::YamlValue;

BOOST_AUTO_TEST_SUITE(yaml_writer)

BOOST_AUTO_TEST_CASE(any_text_reads_back_unchanged) {
    const Strings texts{"",     "null", "~",          "no",    "010", "1e3",     "::/0",
                        "a: b", "# c",  "two\nlines", "\"'\\", " x ", "\x1b[0m", "Zürich"};
    input::Problems problems("f");
    const auto list = input::parse_yaml(input::write_yaml(YamlValue::list(texts)), problems);
    problems.throw_if_any();
    BOOST_TEST_REQUIRE(list->items.size() == texts.size());
    for (std::size_t i = 0; i < texts.size(); ++i)
        BOOST_TEST((list->items[i]->quoted && list->items[i]->text == texts[i]), texts[i]);
}

BOOST_AUTO_TEST_CASE(comments_stand_with_their_items) {
    auto first = YamlValue::map()
                     .with("prefix", "10.0.0.0/8")
                     .with("on", YamlValue::list({"r1", "10.0.0.1"}))
                     .on_one_line();
    auto second = YamlValue::map().with("max", 5U).on_one_line();
    first.comments = {"one", "and\nmore"};
    first.remark = "beside";
    second.comments = {"two"};
    second.starts_paragraph = true;
    auto items = YamlValue::list();
    items.children = {first, second};
    auto document = YamlValue::map().with("items", items).with("none", YamlValue::list());
    document.comments = {"Heading", "", "  indented"};
    BOOST_TEST(input::write_yaml(document) == R"(# Heading
#
#   indented
items:
  # one
  # and
  # more
  - {prefix: 10.0.0.0/8, "on": [r1, 10.0.0.1]} # beside

  # two
  - {max: 5}
none: []
)");
}

BOOST_AUTO_TEST_SUITE_END()
