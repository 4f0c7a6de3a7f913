// Splits the text of a table into lines and cells.
#ifndef VORHALT_CLIENT_CLI_TABLE_CELLS_H_
#define VORHALT_CLIENT_CLI_TABLE_CELLS_H_

#include <absl/strings/string_view.h>

#include <cstddef>
#include <optional>
#include <vector>

namespace vorhalt::table {

// Where two of them suit a line equally well, the earlier one is taken.
inline constexpr char kSeparators[] = {';', '\t', '|', ',', ' '};

struct Line {
  // From 1.
  int number;
  // For a comment, what follows its mark.
  absl::string_view text;
  bool comment;
};

// Leaves out the lines that have no cell, such as ",,,". The lines point into `text`.
std::vector<Line> SplitLines(absl::string_view text);

using Cells = std::vector<absl::string_view>;

// Strips each cell of spaces and quotes, and drops the empty cells at the end.
Cells SplitCells(absl::string_view line, char separator);

// Takes a decimal point or a decimal comma.
std::optional<double> ParseCell(absl::string_view cell);

std::size_t CountNumbers(const Cells& cells);

// The separator that splits the line into the most numbers.
char FindSeparator(absl::string_view line);

}  // namespace vorhalt::table

#endif  // VORHALT_CLIENT_CLI_TABLE_CELLS_H_
