#include "report/grid.hpp"

#include "results/text.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

constexpr std::size_t column_gap = 2;

} // namespace

std::string painted(const std::string& text, Tone tone, bool colour) {
    constexpr std::array codes{0, 1, 2, 32, 33, 31};
    const bool paints = colour && tone != Tone::plain && !text.empty();
    return paints ? fmt::format("\x1b[{}m{}\x1b[0m", codes[static_cast<std::size_t>(tone)], text) : text;
}

Grid::Row& Grid::add(std::vector<std::string> cells, Tone tone, std::size_t depth) {
    cells.resize(columns_.size());
    rows_.push_back({std::move(cells), tone, depth});
    return rows_.back();
}

std::string Grid::cell_of(const Row& row, std::size_t column) const {
    return std::string(column == 0 ? 2 * row.depth : 0, ' ') +
           shortened(row.cells[column], columns_[column].most_width);
}

std::vector<std::size_t> Grid::widths() const {
    std::vector<std::size_t> widths(columns_.size());
    for (std::size_t i = 0; i < widths.size(); ++i) {
        for (const Row& row : rows_) {
            widths[i] = std::max(widths[i], width_of(cell_of(row, i)));
        }
        widths[i] = widths[i] == 0 ? 0 : std::max({widths[i], width_of(columns_[i].title), columns_[i].least_width});
    }
    return widths;
}

std::size_t Grid::width() const {
    std::size_t sum = 0;
    for (const std::size_t width : widths()) {
        sum += width == 0 ? 0 : width + (sum == 0 ? 0 : column_gap);
    }
    return sum;
}

std::vector<std::string> Grid::lines(bool colour) const {
    const std::vector<std::size_t> width = widths();
    const auto line = [&](const Row& row) {
        std::string text;
        for (std::size_t i = 0; i < width.size(); ++i) {
            if (width[i] != 0) {
                const std::string cell = cell_of(row, i);
                const std::string padding(width[i] - width_of(cell), ' ');
                text.append(text.empty() ? 0 : column_gap, ' ');
                text += columns_[i].align == Align::left ? cell + padding : padding + cell;
            }
        }
        return painted(text.erase(text.find_last_not_of(' ') + 1), row.tone, colour);
    };
    Row titles{{}, Tone::faint};
    for (const Column& column : columns_) {
        titles.cells.push_back(column.title);
    }
    std::vector<std::string> lines;
    if (std::string heading = line(titles); !heading.empty()) {
        lines.push_back(std::move(heading));
    }
    for (const Row& row : rows_) {
        lines.push_back(line(row));
    }
    return lines;
}

} // namespace clgauge::detail
