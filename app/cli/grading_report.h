#pragma once

#include "grading.h"

// The four forms of a batch's results. Each is safe to write to a terminal.
namespace kp {

/// `nameWidth` is that of the longest file name, so that rows can be printed as they come.
std::string tableHead(std::size_t nameWidth);
std::string tableRow(const GradedFile& file, std::size_t nameWidth);

/// One object on one line.
std::string jsonLine(const GradedFile& file);

/// A row for a spreadsheet, in which no cell can be taken for a formula.
std::string csvRow(const GradedFile& file);
constexpr std::string_view csvHead = "file,verdict,passed,cases,shared_bytes,global_sectors,case,message\n";

/// A test suite for the file, with a test case for each run. They go between junitHead and junitFoot.
std::string junitSuite(const GradedFile& file);
constexpr std::string_view junitHead = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"kpad\">\n";
constexpr std::string_view junitFoot = "</testsuites>\n";

} // namespace kp
