// Labels kernels of one name by the build options or devices in which they differ.
#include "instruments/opencl_timer/variant_labels.hpp"

#include "os/secrets.hpp"
#include "os/strings.hpp"
#include "os/this_process.hpp"

#include <fmt/format.h>
#include <iomanip>
#include <iterator>
#include <set>
#include <sstream>

namespace clgauge::detail {
namespace {

struct LabelledProgram {
    std::string options;
    std::uint64_t content = 0;
    std::vector<std::string> words;
    std::string label;
};

bool holds_temporary_path(const std::string& word) {
    const std::string chosen = environment_variable("TMPDIR").value_or("");
    return word.find("/tmp/") != std::string::npos || word.find("/dev/shm/") != std::string::npos ||
           (chosen.size() > 1 && word.find(chosen) != std::string::npos);
}

void label_by_options(std::vector<LabelledProgram>& programs) {
    std::map<std::string, std::vector<std::size_t>> users; // Each word has the programs that use it, in order.
    for (std::size_t i = 0; i < programs.size(); ++i) {
        for (const std::string& word : std::set<std::string>{programs[i].words.begin(), programs[i].words.end()}) {
            users[word].push_back(i);
        }
    }
    // A program takes each of its words that rules out another program.
    for (LabelledProgram& program : programs) {
        std::optional<std::vector<std::size_t>> alike;
        for (const std::string& word : program.words) {
            std::vector<std::size_t> left;
            const std::vector<std::size_t>& with_word = users[word];
            if (with_word.size() == programs.size() || (alike && alike->size() == 1)) {
                continue;
            }
            const std::vector<std::size_t>& before = alike ? *alike : with_word;
            std::set_intersection(before.begin(), before.end(), with_word.begin(), with_word.end(),
                                  std::back_inserter(left));
            if (!alike || left.size() < alike->size()) {
                program.label += (program.label.empty() ? "" : " ") + word;
                alike = std::move(left);
            }
        }
    }
}

void number_the_rest(std::vector<LabelledProgram>& programs, const ProgramList* list) {
    std::map<std::string, std::size_t> users;
    for (const LabelledProgram& program : programs) {
        ++users[program.label];
    }
    std::map<std::string, std::size_t> numbers;
    for (LabelledProgram& program : programs) {
        if (users[program.label] > 1) {
            const std::size_t number =
                list != nullptr ? list->number_of({program.content, program.options}) : ++numbers[program.label];
            program.label += (program.label.empty() ? "" : " ") + program_label(number);
            // A process may build a program from source, and also load the binary that another process made of it.
            if (const std::size_t uses = ++numbers[program.label]; uses > 1) {
                program.label += fmt::format(" ({})", uses);
            }
        } else if (program.label.empty()) {
            program.label = "no other options";
        }
    }
}

} // namespace

std::vector<std::string> option_words(const std::string& options) {
    std::istringstream stream{options};
    std::string kept;
    for (std::string word; stream >> word;) {
        if (word == "-I") {
            stream >> std::quoted(word);
        } else if (word != "-D" && !starts_with(word, "-I") && !holds_temporary_path(word)) {
            kept.append(word, starts_with(word, "-D") ? 2 : 0) += ' ';
        }
    }
    std::istringstream shown{masked_text(kept)}; // A secret in quotes may span several words.
    return {std::istream_iterator<std::string>{shown}, std::istream_iterator<std::string>{}};
}

std::string program_label(std::size_t number) {
    return fmt::format("program {}", number);
}

VariantLabels::VariantLabels(const std::vector<Variant>& launch_order, const ProgramList* list) {
    std::map<std::string, std::vector<LabelledProgram>> by_name;
    for (const Variant& variant : launch_order) {
        devices_[variant.device];
        if (variant.kind == CommandKind::kernel &&
            programs_.emplace(std::tuple{variant.name, variant.options, variant.program}, "").second) {
            by_name[variant.name].push_back({variant.options, variant.program, option_words(variant.options), {}});
        }
    }
    for (auto& [name, programs] : by_name) {
        if (programs.size() > 1) {
            label_by_options(programs);
            number_the_rest(programs, list);
        }
        for (const LabelledProgram& program : programs) {
            programs_[{name, program.options, program.content}] = program.label;
        }
    }
    std::map<std::string, std::size_t> name_counts;
    for (const auto& entry : devices_) {
        ++name_counts[entry.first.name];
    }
    std::map<std::string, std::size_t> numbers;
    for (auto& [device, label] : devices_) {
        if (devices_.size() > 1) {
            label = name_counts[device.name] > 1 ? fmt::format("{} ({})", device.name, ++numbers[device.name])
                                                 : device.name;
        }
    }
}

std::string VariantLabels::of(const DeviceDescription& device) const {
    const auto found = devices_.find(device);
    return found != devices_.end() ? found->second : "";
}

std::string VariantLabels::of_program(const Variant& variant) const {
    const auto found = programs_.find({variant.name, variant.options, variant.program});
    return variant.kind == CommandKind::kernel && found != programs_.end() ? found->second : "";
}

std::string VariantLabels::of(const Variant& variant) const {
    const std::string program = of_program(variant);
    const std::string device = of(variant.device);
    return program + (program.empty() || device.empty() ? "" : ", ") + device;
}

std::string labelled(const std::string& name, const std::string& label) {
    return label.empty() ? name : fmt::format("{} {{{}}}", name, label);
}

} // namespace clgauge::detail
