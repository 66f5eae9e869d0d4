// Reads text as rows of cells, as people and spreadsheets save them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clgauge::detail {

struct SheetRow {
    std::size_t line = 0;
    std::vector<std::string> cells; ///< Their quotes and the spaces around them are removed.
    std::size_t width = 0;          ///< It counts up to the last cell that is not empty.
    bool after_gap = false;         ///< An empty row comes before it.
    bool maybe_comment = false;     ///< It starts with `#`, but may be data, as `#ff0000,16,1.5` is.
    const char* problem = nullptr;  ///< It is not thrown at once, since the separator may be the wrong one.
};

class Sheet {
public:
    /// Finds the separator and the header, or throws `Error`. `text` must outlive the sheet.
    Sheet(std::string path, std::string_view text);

    char separator() const { return separator_; }
    const SheetRow& header() const { return header_; }

    /// Reads the next row that is neither empty nor a comment. Throws `Error` unless it fits the header.
    bool next(SheetRow& row);

    /// Throws `Error`. A `line` of 0 stands for the whole file.
    [[noreturn]] void refuse(std::size_t line, const std::string& cause) const;

private:
    bool read_row(SheetRow& row);
    std::string read_cell(SheetRow& row);
    void end_line();

    std::string path_;
    std::string_view rest_;
    std::size_t line_ = 1;
    char separator_ = ',';
    SheetRow header_;
};

/// Returns whether a cell is a word such as `NaN` or `failed`, or a spreadsheet's error such as `#N/A`.
bool means_failure(std::string_view cell);

/// Returns whether a cell is a word such as `Total`, which starts a row below the data.
bool means_summary(std::string_view cell);

/// Returns the cell in quotes, short and safe to print.
std::string cell_text(const std::string& cell);

} // namespace clgauge::detail
