#pragma once

#include "infer/draft/array_sizer.h"

namespace kp::infer {

/// Makes the arguments of a launch once its numbers are chosen, with the buffers and textures that they and the
/// kernel's variables need.
class ArgumentMaker {
public:
    ArgumentMaker(const LaunchFacts& known, const Variation& variation, const SymbolValues& values,
                  const ArraySizer& sizer, LaunchDraft& draft)
        : m_known(known), m_variation(variation), m_values(values), m_sizer(sizer), m_draft(draft) {}

    void makeAll();

private:
    ValueSpec argumentFor(const std::string& name, const Type& type);
    Expr pointerFor(const std::string& name, const Type& type);
    void addVariables();
    std::string addTexture(const Array& array);
    std::string bufferUpdatedInPlace(const Array& texture);

    Array asStored(const Array& array) const;
    std::int64_t elementsOf(const std::vector<Expr>& shape) const;
    bool sharesBuffer(const Array& array, const BufferSpec& wanted, bool isSure, BufferSpec& earlier);
    void takeShape(const Array& array, bool isSure, BufferSpec& buffer);
    std::string addBuffer(const Array& passed);

    bool fillAsStated(const Array& array, const StatedMemory& memory, BufferSpec& buffer) const;
    void fillBuffer(const Array& array, const StatedMemory* memory, BufferSpec& buffer);
    ValueSpec fillOf(const std::string& name, const Type& type);
    Expr numberFill(const std::string& name, const Type& type) const;

    const LaunchFacts& m_known;
    const KernelFacts& m_facts = m_known.facts;
    const Roles& m_roles = m_known.roles;
    const Variation& m_variation;
    const SymbolValues& m_values;
    const ArraySizer& m_sizer;
    LaunchDraft& m_draft;
    Setup& m_setup = m_draft.setup;
    std::map<std::string, std::string> m_buffers; ///< By array.
};

} // namespace kp::infer
