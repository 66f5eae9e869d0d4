#include "diagnose/advice/compiler_log.hpp"

#include <charconv>

namespace clgauge::detail {

void add_logged_resources(KernelResources& resources, const std::string& log, const std::string& kernel) {
    constexpr std::string_view heading = "Function properties for ";
    const std::size_t start = log.find(std::string{heading} + kernel + "\n");
    if (start == std::string::npos) {
        return;
    }
    const std::string_view part = std::string_view{log}.substr(start, log.find(heading, start + 1) - start);
    const auto read = [&](std::string_view words, std::optional<std::uint64_t>& fact) {
        const std::size_t end = part.find(words);
        const std::size_t first = part.substr(0, end).find_last_not_of("0123456789") + 1;
        if (std::uint64_t number = 0;
            end != std::string_view::npos &&
            std::from_chars(part.data() + first, part.data() + end, number).ec == std::errc{}) {
            fact = number;
        }
    };
    read(" bytes stack frame", resources.private_bytes);
    read(" bytes spill stores", resources.spilled_bytes);
    read(" registers", resources.registers);
}

} // namespace clgauge::detail
