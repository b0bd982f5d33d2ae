#pragma once

#include "model/setup.h"
#include "share/formula_writer.h"

namespace kp {

/// Whether the plan has a reference that an exported main() can call.
bool canExportReference(const Plan& plan);

/// Writes the main() that does what a plan says.
class MainWriter {
public:
    MainWriter(const Setup& setup, const Program& program, const Plan& plan, std::string_view source);

    /// `folder` holds the data files. Call it once.
    std::string write(const std::string& folder);

private:
    using Place = FormulaWriter::Place;

    void line(std::string_view text);
    void section(std::string_view comment);
    /// These write `head {` and `}`.
    void open(const std::string& head);
    void close();

    // main_writer.cpp
    void loop();
    std::string measureChange(int buffer);
    void phase(Phase which);
    void entry(const LaunchPlan& plan, const LaunchSpec& spec, Place place);
    void launch(const LaunchPlan& plan, const LaunchSpec& spec, const Place& place);
    void call(const LaunchPlan& plan, const LaunchSpec& spec, const Place& place);
    std::string argumentList(const LaunchPlan& plan, const Place& place);
    std::string argument(const LaunchPlan& plan, const Parameter& parameter, const Place& place);
    /// For a leaf of a `whole` that begins at `offset`.
    std::string valueOf(const Assignment& assignment, const Type& whole, std::size_t offset, Place place);
    void bindReferences();

    // main_writer_buffers.cpp
    /// Of its elements, with the padding of rows.
    std::string storedCount(int buffer);
    void allocate(int buffer);
    void declareTexture(int texture);
    std::string textureHandle(int texture);
    void fill(int buffer, const std::string& folder);
    void fillFromNumbers(int buffer, std::span<const std::byte> elements);
    void overCells(int buffer, const std::vector<std::string>& statements);
    void hostArray(std::string_view prefix, int buffer);
    void upload(int buffer);
    void download(std::string_view prefix, int buffer);
    void copyToSymbol(const SymbolPlan& symbol);
    void show(int buffer);
    void compare(int buffer);
    std::string bytesOf(int buffer, const std::string& count) const;
    /// The buffer's `expect_where`, for one leaf.
    CText conditionOfExpect(int buffer, const Assignment& leaf);

    // main_writer_reference.cpp
    void callReference();
    void compareWithReference(int buffer);

    const Setup& m_setup;
    const Program& m_program;
    const Plan& m_plan;
    FormulaWriter m_formulas;
    std::set<int> m_rowTables; ///< The buffers that need one.
    std::set<int> m_answered;  ///< Those that the reference may write.
    std::vector<std::string> m_hostArrays;
    std::string m_text;
    int m_depth = 1;
};

} // namespace kp
