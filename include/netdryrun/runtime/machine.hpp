#pragma once

#include "netdryrun/runtime/lab.hpp"

namespace netdryrun::runtime {

enum class Runtime { automatic, netns, containerlab };
enum class ClockChoice { automatic, lab, real };

/// What all labs of this process share. Its limits follow the cores and the limit on open files, so that a
/// small machine makes a run slower and never wrong.
class Machine final : public LabSource {
public:
    explicit Machine(Runtime runtime, ClockChoice clock = ClockChoice::automatic,
                     ImageChoice images = ImageChoice::automatic);

    std::unique_ptr<Lab> make_lab(const platform::LabDefinition& definition) override;
    /// With no runtime chosen, it looks in both.
    Task<std::unique_ptr<Lab>> find_lab(const platform::LabDefinition& definition, Stop stop) override;
    /// In the runtimes where `find_lab` looks.
    Task<std::vector<KeptLab>> kept_labs(Stop stop);
    bool needs_lab_clock() const override { return clock_ == ClockChoice::lab; }
    ImageChoice image_choice() const override { return images_; }
    process::Limit& room() override { return labs_; }

    /// `process::run`, once there is room for another child.
    Task<Outcome> run(process::Program program, Seconds limit, Stop stop,
                      process::Clock& clock = process::real_clock());

    ChannelPool& channels() { return channels_; }
    process::Limit& booting_nodes() { return booting_nodes_; }
    process::Limit& starting_images() { return starting_images_; }

private:
    Machine(Runtime runtime, ClockChoice clock, ImageChoice images, std::size_t descriptors);
    bool deploys_with_containerlab() const;

    Runtime runtime_;
    ClockChoice clock_;
    ImageChoice images_;
    ChannelPool channels_;
    process::Limit labs_, children_, booting_nodes_, starting_images_;
};

} // namespace netdryrun::runtime
