#pragma once

#include "netdryrun/report/report.hpp"

#include <set>

/// What Markdown pages are made of. Outside text only ever goes in code spans and fences, where it can be
/// neither markup, nor a link, nor a mention.
namespace netdryrun::report::md {

/// A pull request comment holds 65,536 characters, and a job summary more. A page's sections have budgets
/// that add up to less.
inline constexpr std::size_t findings_budget = 28'000, other_budget = 7'000;

std::string code(std::string_view text, std::size_t most = 400);
std::string fenced(std::string_view text);
std::string folded(std::string_view summary, std::string_view body);

/// As many of `count` items as fit in `budget` bytes, and then how many are left out.
std::string as_many_as_fit(std::size_t count, std::size_t budget,
                           const std::function<std::string(std::size_t)>& item);

std::string heading(Status status);
std::string failed_check(const CheckResult& check, const std::string& config);
std::string cause(const FailureGroup& group);
std::string warning_list(const std::vector<Warning>& warnings);
std::string hash_list(const std::vector<const Tested*>& tested, std::string_view title);
/// The cached images that ran, each with its digest, its version and its nodes.
std::string image_list(const std::vector<const Environment*>& environments);

/// A Mermaid picture, or nothing if it would not fit in `budget`.
std::string picture(const Environment& environment, const std::set<std::string>& marked,
                    const std::set<std::string>& causes = {}, std::size_t budget = other_budget);

} // namespace netdryrun::report::md
