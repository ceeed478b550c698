#include "netdryrun/base/pattern.hpp"
#include "netdryrun/check/check.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

namespace netdryrun::check {
namespace {

namespace json = boost::json;

/// One thing that must be true of a command's output.
struct OutputTest {
    std::string wanted;
    /// What is wrong with the output. Empty if nothing is.
    std::function<std::string(const std::string&)> complaint;
};

std::string as_not_empty(const std::string& text) {
    if (text.empty())
        throw Error("it is empty");
    return text;
}

OutputTest text_test(const std::string& text) {
    return {fmt::format("prints '{}'", one_line(text, 60)), [=](const std::string& output) {
                return contains(output, text) ? "" : fmt::format("the output lacks '{}'", one_line(text, 60));
            }};
}

OutputTest pattern_test(const std::string& text) {
    return {fmt::format("matches {}", one_line(text, 60)),
            [=, pattern = Pattern(text)](const std::string& output) {
                const auto matched = pattern.matches(output);
                return matched == true ? ""
                       : matched       ? fmt::format("the output does not match {}", one_line(text, 60))
                                       : "the pattern is too costly to decide";
            }};
}

// What is not quoted is a number, true, false or null if JSON reads it as one.
json::value as_json(const input::Yaml& value) {
    using enum input::Yaml::Kind;
    if (value.kind == list) {
        json::array items;
        for (const auto& item : value.items)
            items.push_back(as_json(*item));
        return items;
    }
    if (value.kind == map) {
        json::object members;
        for (const auto& entry : value.entries)
            members[entry.key] = as_json(*entry.value);
        return members;
    }
    if (value.kind == null)
        return nullptr;
    boost::system::error_code error;
    auto plain = json::parse(lower(value.text), error);
    return !value.quoted && (plain.is_number() || plain.is_bool()) ? plain : json::value(value.text);
}

bool is_same(const json::value& one, const json::value& other) {
    if (one.is_number() && other.is_number() && (one.is_double() || other.is_double()))
        return one.to_number<double>() == other.to_number<double>();
    return one == other;
}

OutputTest json_test(const std::string& pointer, const json::value& wanted) {
    const auto shown = one_line(json::serialize(wanted), 60);
    return {fmt::format("has {} at {}", shown, one_line(pointer)),
            [=](const std::string& output) -> std::string {
                boost::system::error_code error;
                const auto document = json::parse(output, error, {}, {.max_depth = 128});
                if (error)
                    return "the output is not JSON";
                const auto* seen = document.find_pointer(pointer, error);
                if (!seen)
                    return "the output has nothing at " + pointer;
                if (is_same(*seen, wanted))
                    return "";
                return fmt::format("{} is {}, not {}", pointer, one_line(json::serialize(*seen), 100), shown);
            }};
}

std::vector<OutputTest> read_output_tests(input::Fields& fields) {
    std::vector<OutputTest> tests;
    if (const auto text = fields.verbatim("contains", as_not_empty))
        tests.push_back(text_test(*text));
    if (const auto pattern = fields.verbatim("matches", [](const std::string& text) {
            [[maybe_unused]] const Pattern valid(as_not_empty(text));
            return text;
        }))
        tests.push_back(pattern_test(*pattern));
    const auto* values = fields.map("json");
    if (fields.has("json") && fields.raw("json")->entries.empty())
        fields.reject("json", "'json' needs at least one pointer, such as /peers/0/state, with its value");
    if (values) {
        json::object written;
        for (const auto& entry : values->entries) {
            if (!entry.key.empty() && !entry.key.starts_with('/'))
                fields.problems().add(entry.position, "json: a pointer starts with '/', as in '/{}'",
                                      entry.key);
            tests.push_back(json_test(entry.key, written[entry.key] = as_json(*entry.value)));
        }
        fields.note_value("json", json::serialize(written));
    }
    if (!fields.has("contains") && !fields.has("matches") && !fields.has("json"))
        fields.reject("contains", "a command check needs 'contains', 'matches' or 'json'");
    return tests;
}

Expectation read_command(input::Fields& fields, const Subject& subject) {
    fields.require({"run"});
    const auto run = fields.text("run", as_not_empty).value_or("");
    if (fields.has("vrf"))
        fields.reject("vrf", "a command runs in no VRF; name the VRF in 'run'");
    const auto tests = read_output_tests(fields);

    auto evaluate = [tests, node = subject.node](const net::LabState& state) -> Finding {
        const auto& outcome = state.of(node).command;
        if (outcome.status != 0)
            return {false, fmt::format("it ended with status {}: {}", outcome.status, outcome.complaint())};
        Strings complaints;
        for (const auto& test : tests)
            if (auto complaint = test.complaint(outcome.output);
                !complaint.empty() && !is_in(complaint, complaints))
                complaints.push_back(std::move(complaint));
        return {complaints.empty(),
                complaints.empty() ? "the output is as expected" : join(complaints, "; ")};
    };
    Strings wanted;
    std::ranges::transform(tests, std::back_inserter(wanted), &OutputTest::wanted);
    return {.description = fmt::format("`{}` {}", one_line(run, 100), join_some(wanted)),
            .goal = CommandGoal{run},
            // Nothing tells whether a network that is not yet up would give the same output.
            .timing = Timing::enter_hold,
            .questions = {{subject.node, net::CommandQuery{run}}},
            .evaluate = evaluate};
}

} // namespace

const CheckType command{"command",
                        "A shell command succeeds on a node, and prints some text, pattern or JSON values.",
                        false, read_command};

} // namespace netdryrun::check
