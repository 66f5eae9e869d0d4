// Rows and columns of text, and how a terminal shows them.
#pragma once

#include <clgauge/details.hpp>

#include <optional>
#include <string>
#include <vector>

namespace clgauge::detail {

enum class Tone { plain, strong, faint, good, warning, bad };

/// Returns the text in the tone's terminal colour, or unchanged if `colour` is false.
std::string painted(const std::string& text, Tone tone, bool colour);

class Grid {
public:
    enum class Align { left, right };
    struct Column {
        std::string title;
        Align align = Align::right;
        std::size_t least_width = 0;
        std::size_t most_width = std::string::npos; ///< A terminal cuts a longer cell in the middle.
    };

    /// A long list is cut short. Its `hidden` rows are replaced by one `summary` row, which the page can unfold.
    enum class Fold { none, hidden, summary };
    struct Row {
        std::vector<std::string> cells;
        Tone tone = Tone::plain;
        std::size_t depth = 0; ///< The first cell is indented by this many steps.
        Subject subject = Subject::other;
        std::optional<double> share = {};
        Fold fold = Fold::none;
    };

    Grid() = default;
    explicit Grid(std::vector<Column> columns) : columns_(std::move(columns)) {}

    Row& add(std::vector<std::string> cells, Tone tone = Tone::plain, std::size_t depth = 0);

    const std::vector<Column>& columns() const { return columns_; }
    const std::vector<Row>& rows() const { return rows_; }

    /// Returns the lines that a terminal shows. A column whose cells are all empty is left out.
    std::vector<std::string> lines(bool colour) const;
    std::size_t width() const;

private:
    std::string cell_of(const Row& row, std::size_t column) const;
    std::vector<std::size_t> widths() const;

    std::vector<Column> columns_;
    std::vector<Row> rows_;
};

} // namespace clgauge::detail
