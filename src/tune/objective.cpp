#include "tune/objective.hpp"

#include "results/text.hpp"
#include "tune/drawbacks.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

constexpr std::size_t kept_runtimes = 16;
constexpr std::size_t kept_samples = 31;
constexpr std::size_t longest_reason = 2000;

const std::map<std::string, std::string> objective_keys{
    {"kernel", "OpenCLTimer/[kernels]"}, {"wall", "Wall clock/Wall clock time"}, {"energy", "Power/[total] energy"}};

Invalidity invalidity_of(const TestResult& result) {
    return result.status == Status::timed_out ? Invalidity::timeout
           : result.status == Status::skipped ? Invalidity::constraints
                                              : result.invalidity.value_or(Invalidity::runtime);
}

bool is_device_time(Subject subject) {
    return is_command_time(subject) || subject == Subject::region_device;
}

/// Of too many samples it keeps evenly spaced quantiles, since the first few need not be like the rest.
std::vector<double> samples_to_keep(const Measurement& measurement) {
    std::vector<double> samples;
    if (measurement.raw().empty() || measurement.raw().size() > kept_samples) {
        for (std::size_t i = 0; i < std::min<std::uint64_t>(measurement.count(), kept_samples); ++i) {
            const auto kept = static_cast<double>(std::min<std::uint64_t>(measurement.count(), kept_samples));
            samples.push_back(measurement.quantile((static_cast<double>(i) + 0.5) / kept).as<double>());
        }
        return samples;
    }
    for (const Number sample : measurement.raw()) {
        samples.push_back(sample.as<double>());
    }
    return samples;
}

} // namespace

std::string device_name_of(const TestResult& result) {
    return result.devices.empty() ? "" : result.devices.front().name;
}

Objective::Objective(const std::string& asked)
    : name_(objective_keys.count(lower_case(asked)) != 0 ? lower_case(asked) : asked) {
    if (!name_.empty() && objective_keys.count(name_) == 0 && name_.find('/') == std::string::npos) {
        throw Error{
            fmt::format("--objective: '{}' is none of kernel, wall and energy, nor a key such as 'OpenCLTimer/blur'.{}",
                        asked, did_you_mean(asked, {"kernel", "wall", "energy"}))};
    }
}

bool Objective::needs_own_passes() const {
    return !name_.empty() && name_ != "kernel" && name_ != "wall" && !is_of_commands_;
}

std::string Objective::key() const {
    const auto known = objective_keys.find(name_);
    return known != objective_keys.end() ? known->second : name_;
}

std::optional<std::string> Objective::flaw_in(const TestResult& result) const {
    const Measurement* const found = result.measurements.find(key());
    if (const auto gap = result.measurements.unmeasured().find(key()); gap != result.measurements.unmeasured().end()) {
        return gap->second.reason;
    }
    if (found == nullptr) {
        return fmt::format("it has no '{}'", key());
    }
    if (found->details().partial || found->median() <= 0) {
        return fmt::format("its value is impossible: '{}' is {}", key(),
                           found->details().partial ? "partial" : "not over 0");
    }
    for (const Warning& warning : result.warnings) {
        const bool is_of_device =
            warning.kind == WarningKind::device_over_wall || warning.kind == WarningKind::too_short;
        if (is_of_device && is_device_time(found->details().subject)) {
            return "its time is impossible: " + warning.message;
        }
    }
    return std::nullopt;
}

Evaluation Objective::judge(const TestResult& result) {
    Evaluation evaluation{{},
                          name_,
                          {},
                          device_name_of(result),
                          result.devices.empty() ? "" : result.devices.front().driver,
                          result.kernel_hash};
    Trial& trial = evaluation.trial;
    trial.build_ns = result.build_ns;
    trial.rejected = result.rejected;
    if (result.status != Status::passed) {
        const std::vector<std::string>& lines = result.errors.empty() ? result.infos : result.errors;
        trial.invalidity = invalidity_of(result);
        trial.reason = lines.empty() ? name_of(result.status) : valid_utf8(lines.back().substr(0, longest_reason));
        return evaluation;
    }
    if (result.iterations == 0) {
        throw Error{"the case never called measure or compare, so there is nothing to tune"};
    }
    if (name_.empty()) {
        const Measurement* const kernels = result.total_of(Subject::all_kernels);
        evaluation.objective = name_ = kernels != nullptr && kernels->details().calls != 0U ? "kernel" : "wall";
    }
    if (!has_had_value_ && result.rejected == 0 && result.measurements.unmeasured().count(key()) == 0) {
        try {
            result.measurements.at(key());
        } catch (const Error& error) {
            throw Error{fmt::format("--objective: {} A run with --log-level=debug and no --tune shows the keys.",
                                    error.what())};
        }
    }
    if (const std::optional<std::string> flaw = flaw_in(result)) {
        trial.invalidity = Invalidity::runtime;
        trial.reason = *flaw;
        return evaluation;
    }
    has_had_value_ = true;
    const Measurement& found = result.measurements.at(key());
    trial.samples = samples_to_keep(found);
    trial.more_is_better = found.details().more_is_better;
    trial.mean = trial.more_is_better ? std::nullopt : std::optional{found.mean()};
    trial.value = trial.mean > 0.0 && has_recurring_stalls(trial.samples) ? *trial.mean : found.median().as<double>();
    is_of_commands_ = is_command_time(found.details().subject);
    trial.cut_short = result.cut_short;
    evaluation.unit = found.unit();
    if (const Measurement* const wall = result.total_of(Subject::wall_time)) {
        // A user also waits for the script that starts a command's one OpenCL process.
        trial.mean_wall_ns = result.program ? static_cast<double>(result.program->wall_ns) : wall->mean();
        const std::vector<Number> times = wall->raw().empty() ? std::vector{wall->median()} : wall->raw();
        for (std::size_t i = 0; i < std::min(times.size(), kept_runtimes); ++i) {
            trial.runtimes.push_back(times[i].as<double>());
        }
    }
    return evaluation;
}

} // namespace clgauge::detail
