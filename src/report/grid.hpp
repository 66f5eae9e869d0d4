// Aligned columns of text, with colour on a terminal.
#pragma once

#include <string>
#include <vector>

namespace clgauge::detail {

enum class Tone { plain, strong, faint, good, warning, bad };

std::string painted(const std::string& text, Tone tone, bool colour);

class Grid {
public:
    enum class Align { left, right };
    struct Column {
        std::string title;
        Align align = Align::right;
        std::size_t least_width = 0;
    };

    explicit Grid(std::vector<Column> columns) : columns_(std::move(columns)) {}

    void add(std::vector<std::string> cells, Tone tone = Tone::plain);

    /// Columns with no cell are left out.
    std::vector<std::string> lines(bool colour) const;
    std::size_t width() const;

private:
    std::vector<std::size_t> widths() const;

    std::vector<Column> columns_;
    std::vector<std::pair<std::vector<std::string>, Tone>> rows_;
};

} // namespace clgauge::detail
