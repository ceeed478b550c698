// `init`.
#include "netdryrun/workflow/init/init.hpp"

#include "netdryrun/cli/run_shown.hpp"

namespace netdryrun::cli {
namespace {

void print_notices(Console& console, const platform::Notices& notices) {
    using enum platform::Notice::Topic;
    static const std::map<platform::Notice::Topic, std::pair<Tone, std::string_view>> labels{
        {set_aside, {Tone::doubtful, "  [SET ASIDE]"}},
        {guessed, {Tone::doubtful, "  [GUESSED]"}},
        {stub, {Tone::plain, "  [STUB]"}},
        {to_do, {Tone::bad, "  [TO DO]"}},
        {skipped, {Tone::faint, "  [SKIPPED]"}},
        {secrets, {Tone::doubtful, "  [PASSWORDS]"}}};
    for (const auto& notice : notices) {
        const auto& [tone, label] = labels.at(notice.topic);
        const auto place = notice.file.empty() ? "" : input::locate(notice.file, {notice.line, 0}) + ": ";
        console.say(tone, label, " " + one_line(place + notice.text, 1000));
    }
}

} // namespace

int init(const Settings& settings) {
    const workflow::InitRequest request{
        {settings.paths.begin(), settings.paths.end()},
        settings.output,
        {{}, settings.force, settings.timeout, settings.options, load_options()}};
    Console console;
    workflow::NewLab lab;
    const int signal = run_shown(workflow::init, request, settings, "init", console, lab);
    if (const auto& drawn = lab.blueprint) {
        print_notices(console, drawn->notices);
        console.say(fmt::format("wrote {} with {}, {} and {}", one_line(lab.topology.string()),
                                counted(drawn->routers, "router"), counted(drawn->stubs, "stub"),
                                counted(drawn->links, "link")));
    } else {
        console.say(one_line(lab.topology.string()) + " is already there, so only its checks are recorded");
    }
    const auto& recording = lab.recording;
    print_recording(console, recording);
    const auto folder = shell_line({(recording.file.parent_path() / "").lexically_normal().string()});
    if (recording.checks > 0)
        console.say(fmt::format("Review them, and test the lab with 'netdryrun run{}'",
                                recording.file.has_parent_path() ? " " + folder : ""));
    else if (lab.blueprint)
        console.say(fmt::format("Mend the lab, and record its checks with 'netdryrun init {}'", folder));
    // What could not be recorded has been listed, and does not keep the lab from passing.
    return exit_status(recording.checks > 0 ? report::Status::passed : recording.report.status, signal);
}

} // namespace netdryrun::cli
