#include "formats/data/csv.h"

#include "model/wording.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>
#include <charconv>

namespace kp {

namespace {

void replaceAll(std::string& text, std::string_view from, std::string_view to) {
    if (text.find(from) == std::string::npos)
        return;
    std::string replaced;
    std::size_t start = 0;
    for (std::size_t at = 0; (at = text.find(from, start)) != std::string::npos; start = at + from.size())
        replaced.append(text, start, at - start) += to;
    text = std::move(replaced.append(text, start));
}

/// Empty cells at the end are dropped: spreadsheets pad rows with them.
std::vector<std::string> splitCells(std::string_view line, char separator) {
    std::vector<std::string> cells(1);
    bool quoted = false;
    for (const char c : line) {
        if (c == '"')
            quoted = !quoted;
        else if (c != separator || quoted)
            cells.back() += c;
        else if (separator != ' ' || !cells.back().empty())
            cells.emplace_back();
    }
    for (std::string& cell : cells) {
        if (const std::string_view inner = trimmed(cell); inner.size() < cell.size())
            cell = std::string(inner);
    }
    while (!cells.empty() && cells.back().empty())
        cells.pop_back();
    return cells;
}

/// Takes out marks between groups of thousands, where they stand only there.
bool removeGrouping(std::string& text, char mark, char point) {
    const std::size_t first = text.find(mark);
    if (first == std::string::npos)
        return true;
    const std::size_t start = text.starts_with('-');
    const std::size_t end = std::min(text.find(point), text.size());
    if (first == start || first > start + 3 || text[start] == '0' || text.rfind(mark) > end)
        return false;
    for (std::size_t at = first; at < end; ++at) {
        if ((text[at] == mark) != ((end - at) % 4 == 0))
            return false;
    }
    std::erase(text, mark);
    return true;
}

/// Also with a point and zeros after it, as pandas writes integers beside fractions.
std::optional<Number> parseWholeNumber(std::string_view text) {
    if (const std::size_t point = text.find('.');
        point != text.npos && text.find_first_not_of('0', point + 1) == text.npos)
        text = text.substr(0, point);
    if (const auto whole = parseInteger(text))
        return *whole == 0 && text.starts_with('-') ? std::nullopt : std::optional(Number::of(*whole));
    std::uint64_t large = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), large);
    return error == std::errc() && end == text.data() + text.size()
               ? std::optional(Number{Number::Kind::Unsigned, large})
               : std::nullopt;
}

std::optional<Number> parseCell(std::string text, char point) {
    if (text.starts_with('+') || text.starts_with('\'')) // A spreadsheet marks a number that is text with '.
        text.erase(0, 1);
    if (!removeGrouping(text, point == '.' ? ',' : '.', point) || !removeGrouping(text, ' ', point) ||
        !removeGrouping(text, '\'', point))
        return std::nullopt;
    std::ranges::replace(text, point, '.');
    if (const std::optional<Number> whole = parseWholeNumber(text))
        return whole;
    const auto real = parseReal(text);
    return real ? std::optional(Number::of(*real)) : std::nullopt;
}

bool isNumber(const std::string& cell) { return parseCell(cell, '.') || parseCell(cell, ','); }

/// A spreadsheet's "#N/A" or "#DIV/0!" is a broken cell, whose row must not vanish.
bool isComment(const std::string& cell) {
    return cell.starts_with('#') && cell != "#N/A" && !cell.ends_with('!') && cell != "#NAME?";
}

/// The lines that hold data. They are split anew when they are needed: all cells at once would take ten times the text.
class Rows {
public:
    /// From the first row that starts with a number; those above it are a title or a header.
    Rows(std::span<const std::string_view> lines, char separator) : m_lines(lines), m_separator(separator) {
        for (std::size_t k = 0; k < lines.size(); ++k) {
            const std::vector<std::string> cells = splitCells(lines[k], separator);
            const auto first = std::ranges::find_if_not(cells, &std::string::empty);
            if (first == cells.end() || first->starts_with("```") || isComment(*first) ||
                (m_numbers.empty() && !isNumber(*first)))
                continue;
            m_numbers.push_back(static_cast<int>(k + 1));
            m_firstColumn = std::min(m_firstColumn, first - cells.begin()); // A table may start in column B.
        }
    }

    std::int64_t size() const { return std::ssize(m_numbers); }
    int line(std::int64_t row) const { return m_numbers[row]; }

    std::vector<std::string> cells(std::int64_t row) const {
        std::vector<std::string> all = splitCells(m_lines[line(row) - 1], m_separator);
        all.erase(all.begin(), all.begin() + m_firstColumn);
        return all;
    }

    void dropFirstColumn() { ++m_firstColumn; }
    void dropFirstRow() { m_numbers.erase(m_numbers.begin()); }

private:
    std::span<const std::string_view> m_lines;
    char m_separator;
    std::vector<int> m_numbers;
    std::ptrdiff_t m_firstColumn = PTRDIFF_MAX;
};

/// '.' or ',', by the cells that can be read in one way only.
char decimalPoint(const Rows& rows, char separator) {
    std::string doubt;
    for (std::int64_t row = 0; row < rows.size(); ++row) {
        for (const std::string& cell : rows.cells(row)) {
            if (cell.find_first_of(".,") == std::string::npos)
                continue;
            const bool withPoint = parseCell(cell, '.').has_value();
            if (withPoint != parseCell(cell, ',').has_value())
                return withPoint ? '.' : ',';
            if (withPoint && doubt.empty() && (separator == ';' || cell.find(',') != std::string::npos))
                doubt = formatted("line {}: the mark in {} may be a decimal point or set off thousands; "
                                  "save the numbers without marks for thousands, separated by commas",
                                  rows.line(row), cell);
        }
    }
    if (!doubt.empty())
        throw InputError(doubt);
    return '.';
}

void append(NumberTable& table, Number number, bool hasPoint) {
    const Scalar own = number.kind == Number::Kind::Real       ? Scalar::F64
                       : number.kind == Number::Kind::Unsigned ? Scalar::U64
                                                               : Scalar::I64;
    table.scalars.push_back(own);
    table.leaf.scalar = std::max(table.leaf.scalar, hasPoint ? Scalar::F64 : own); // In the order I64, U64, F64.
    table.bytes.resize(table.bytes.size() + 8);
    storeLeaf({.scalar = own}, &table.bytes[table.bytes.size() - 8], number);
}

NumberTable tableOf(const Rows& rows, char separator) {
    const char point = decimalPoint(rows, separator);
    const std::int64_t columns = std::ssize(rows.cells(0));
    NumberTable table{.shape = {rows.size(), columns}, .leaf = {.scalar = Scalar::I64}};
    for (std::int64_t row = 0; row < rows.size(); ++row) {
        const std::vector<std::string> cells = rows.cells(row);
        for (std::size_t column = 0; column < cells.size(); ++column) {
            const std::string& cell = cells[column];
            const std::optional<Number> number = parseCell(cell, point);
            if (!number)
                throw InputError(formatted("line {}, column {}: {}", rows.line(row), column + 1,
                                           cell.empty() ? "the cell is empty" : cell + " is not a number"));
            append(table, *number, cell.find(point) != std::string::npos);
        }
        if (std::ssize(cells) != columns)
            throw InputError(formatted("line {} has {}, but line {} has {}", rows.line(row),
                                       counted(std::ssize(cells), "number"), rows.line(0), columns));
    }
    return table;
}

/// A first row that starts with "N/A" looks like a header. That it is none shows in the buffer lacking just that row.
void refuseFalseHeader(const std::vector<std::string_view>& lines, const Rows& rows, char separator,
                       std::int64_t expectedCount) {
    const std::int64_t columns = std::ssize(rows.cells(0));
    if (rows.line(0) == 1 || (rows.size() + 1) * columns != expectedCount)
        return;
    const std::vector<std::string> above = splitCells(lines[rows.line(0) - 2], separator);
    if (std::ssize(above) == columns)
        throw InputError(
            formatted("line {} counts as a header, because {} is not a number, and without it the table is "
                      "one row short",
                      rows.line(0) - 1, above[0].empty() ? "an empty cell" : above[0]));
}

/// pandas and R number the rows in a first column that has no heading, and pandas may number the columns too.
void dropRowNumbers(const std::vector<std::string_view>& lines, Rows& rows, char separator,
                    std::int64_t expectedCount) {
    const std::vector<std::string> top = rows.cells(0);
    if (rows.size() * std::ssize(top) == expectedCount)
        return;
    const bool headingsAreNumbers = top[0].empty();
    if (headingsAreNumbers ? rows.size() < 2 || top[1] != "0" : rows.line(0) == 1)
        return;
    const std::vector<std::string> headings = headingsAreNumbers ? top : splitCells(lines[rows.line(0) - 2], separator);
    const std::int64_t firstRow = headingsAreNumbers ? 1 : 0;
    if (headings.size() != rows.cells(firstRow).size() || !headings[0].empty())
        return;
    std::int64_t number = rows.cells(firstRow)[0] == "1" ? 1 : 0;
    for (std::int64_t row = firstRow; row < rows.size(); ++row) {
        if (const std::vector<std::string> cells = rows.cells(row);
            cells.size() < 2 || cells[0] != std::to_string(number++))
            return;
    }
    rows.dropFirstColumn();
    if (headingsAreNumbers)
        rows.dropFirstRow();
}

/// Empty unless the last line above the rows that has any text has a cell for each column.
std::vector<std::string> headingsOf(const std::vector<std::string_view>& lines, const Rows& rows, char separator) {
    std::vector<std::string> headings;
    for (int line = rows.line(0) - 1; line > 0 && headings.empty(); --line)
        headings = splitCells(lines[line - 1], separator);
    headings.erase(headings.begin(), std::ranges::find_if_not(headings, &std::string::empty));
    return headings.size() == rows.cells(0).size() ? headings : std::vector<std::string>();
}

bool isOneColumnOfNumbers(const Rows& rows) {
    for (std::int64_t row = 0; row < rows.size(); ++row) {
        if (!isNumber(rows.cells(row)[0]))
            return false;
    }
    return true;
}

/// By the last line that starts like a number, since a title or a footer may hold anything.
char separatorOf(const std::vector<std::string_view>& lines) {
    const auto last = std::find_if(lines.rbegin(), lines.rend(), [](std::string_view line) {
        const std::size_t first = line.find_first_not_of(" \t\"';,+-.");
        return first != std::string_view::npos && line[first] >= '0' && line[first] <= '9';
    });
    if (last != lines.rend()) {
        for (const char separator : {';', '\t', '|', ','}) {
            if (trimmed(*last).find(separator) != std::string_view::npos &&
                splitCells(std::string(*last) + separator + "0", separator).size() > 2)
                return separator;
        }
        if (splitCells(*last, ' ').size() > 1)
            return ' ';
    }
    return ',';
}

} // namespace

NumberTable readCsv(std::string_view file, std::int64_t expectedCount) {
    std::string text = decodeText(file);
    replaceAll(text, "\u00A0", " ");
    replaceAll(text, "\u202F", " ");
    replaceAll(text, "\u2212", "-");
    const std::vector<std::string_view> lines = splitLines(text);
    const char separator = separatorOf(lines);
    Rows rows(lines, separator);
    if (rows.size() == 0)
        throw InputError("it holds no row that starts with a number");
    // One column is saved with no separator, so its commas or spaces belong to the numbers.
    if (rows.size() == expectedCount && (separator == ',' || separator == ' ')) {
        if (Rows column(lines, '\t'); column.size() == rows.size() && isOneColumnOfNumbers(column))
            rows = std::move(column);
    }
    dropRowNumbers(lines, rows, separator, expectedCount);
    refuseFalseHeader(lines, rows, separator, expectedCount);
    NumberTable table = tableOf(rows, separator);
    table.headings = headingsOf(lines, rows, separator);
    return table;
}

std::string writeCsv(const BufferLayout& layout, std::span<const std::byte> elements, std::int64_t first) {
    const std::vector<Leaf> leaves = leavesOf(layout.type);
    const std::int64_t perLine = layout.shape.size() == 1 ? 1 : layout.columns();
    std::string text;
    for (std::int64_t index = 0; index * layout.type.size < elements.size(); ++index) {
        for (const Leaf& leaf : leaves)
            text.append(formatNumber(loadLeaf(leaf, &elements[index * layout.type.size]), leaf.scalar)) += ',';
        if ((first + index + 1) % perLine == 0 && !text.empty())
            text.back() = '\n';
    }
    return text;
}

} // namespace kp
