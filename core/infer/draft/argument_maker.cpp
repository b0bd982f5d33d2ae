#include "infer/draft/argument_maker.h"

#include "infer/draft/default_arguments.h"
#include "infer/draft/python_misfits.h"
#include "infer/draft/setup_names.h"
#include "infer/formulas.h"
#include "infer/kernel/stencil.h"
#include "infer/name_meanings.h"
#include "infer/stated/python/dtypes.h"
#include "model/guesses.h"
#include "platform/format.h"

#include <algorithm>
#include <utility>

namespace kp::infer {

namespace {

constexpr std::size_t mostListedNumbers = 256;
constexpr std::int64_t mostRandomElements = 1 << 24;

/// random() takes longer than most kernels do, so a huge buffer gets a pattern. `number` makes it the buffer's own.
Expr quickerThan(const Expr& fill, std::size_t number) {
    const Expr pattern = formatted("(i * {} >> 26 & 63)", 2'654'435'761 + 81'006'002 * number);
    return fill == variedWhole ? "1 + " + pattern : fill == variedReal ? pattern + " / 64.0" : fill;
}

/// A template's T, or a typedef inside it, is no name that a set-up can use.
std::string typeNameOf(const Type& type) {
    if (type.kind != Type::Kind::Scalar || builtinType(type.name))
        return type.name.empty() ? "float" : type.name;
    const auto names = commonTypeNames();
    const auto same = std::ranges::find_if(names, [&](std::string_view name) {
        return builtinType(name)->kind == Type::Kind::Scalar && builtinType(name)->scalar == type.scalar;
    });
    return same == names.end() ? type.name : std::string(*same);
}

/// The first template argument of a texture reference.
Type texelOf(const Variable& texture) {
    const std::string& name = texture.type.name;
    const std::size_t open = name.find('<') + 1;
    return builtinType(name.substr(open, name.find_first_of(",>") - open)).value_or(Type{});
}

bool holdsPointers(const Type& type) { return std::ranges::any_of(leavesOf(type), &Leaf::isPointer); }

} // namespace

void ArgumentMaker::makeAll() {
    const Kernel& kernel = m_known.kernel;
    std::vector<ValueSpec>& arguments = m_draft.launch().args;
    for (std::size_t place = 0; place < kernel.parameters.size(); ++place)
        arguments.push_back(argumentFor(parameterName(kernel, place), kernel.parameters[place].type));
    // A launch with too few or too many keeps that mistake.
    if (m_known.launch.arguments)
        arguments.resize(m_known.launch.arguments->size(), {.expression = "0"});
    addVariables();
}

ValueSpec ArgumentMaker::argumentFor(const std::string& name, const Type& type) {
    switch (type.kind) {
    case Type::Kind::Texture: return {.expression = addTexture(*findNamed(m_facts.arrays, name))};
    case Type::Kind::Scalar: return {.expression = m_values.has(name) ? m_values.of(name) : "0"};
    case Type::Kind::Pointer: return {.expression = pointerFor(name, type)};
    default: break;
    }
    if (type.fields.empty())
        return {.expression = type.kind == Type::Kind::Array && !holdsPointers(type) ? "1" : "0"};
    ValueSpec table{.isTable = true};
    for (const Field& field : type.fields)
        table.fields.emplace_back(argumentFor(fieldSymbol(name, field.name), field.type)).name = field.name;
    return table;
}

Expr ArgumentMaker::pointerFor(const std::string& name, const Type& type) {
    const StatedValue* stated = m_known.statedArgument(name);
    const StatedMemory* memory = m_known.statedMemory(name);
    if (stated && stated->kind == StatedValue::Kind::Number && stated->text == "0")
        return "nullptr";
    if (memory && !memory->isOnDevice) {
        m_draft.markLaunchGuess(
            formatted("args.{}", m_draft.launch().args.size()),
            formatted(
                "the paste passes {}, which is host memory: a kernel cannot reach it, so the pointer is null here",
                memory->name.empty() ? "an array" : memory->name));
        return "nullptr";
    }
    // An offset is written as " + n", which is a formula once a 0 stands before it.
    const bool hasOffset = stated && stated->kind == StatedValue::Kind::Memory && !stated->text.empty();
    const Expr offset = hasOffset ? m_values.resolved("0" + stated->text).value_or("0").substr(1) : "";
    const Array& array = *findNamed(m_facts.arrays, name);
    const std::string buffer = addBuffer(array);
    // Two kernels may take one allocation as different types. A wrong dtype gets no cast, so that it is reported.
    const std::optional<Type> held = builtinType(findNamed(m_setup.buffers, buffer)->type);
    const DtypeFit fit = memory ? dtypeFitOf(*memory, array, m_known) : DtypeFit::Same;
    const bool isCast = held && !sameLayout(*held, array.element) && fit != DtypeFit::Same && fit != DtypeFit::Wrong;
    return (isCast ? "(" + type.name + ")" : "") + buffer + offset;
}

/// Binds the texture references that the kernel fetches from, and fills the variables that it only reads.
void ArgumentMaker::addVariables() {
    for (const Variable& variable : m_known.program.variables) {
        const Array* array = findNamed(m_facts.arrays, variable.name);
        const Symbol* symbol = findNamed(m_facts.symbols, variable.name);
        if (array && array->space == Array::Space::Texture && array->isRead)
            addTexture(*array);
        const bool isTable = array && array->space == Array::Space::Other && array->isRead && !array->isWritten;
        const bool hasChosenField = std::ranges::any_of(m_facts.symbols, [&](const Symbol& field) {
            return field.name.starts_with(fieldSymbol(variable.name, "")) && m_values.has(field.name);
        });
        const bool isUsedConstant = !array && variable.isConstant && (symbol ? symbol->isUsed : hasChosenField);
        if ((!isTable && !isUsedConstant) || findNamed(m_setup.symbols, variable.name) || holdsPointers(variable.type))
            continue;
        const Array single{.name = variable.name, .element = variable.type, .extents = {1}, .isRead = true};
        m_setup.symbols.push_back({variable.name, addBuffer(array ? *array : single)});
    }
}

std::string ArgumentMaker::addTexture(const Array& array) {
    const Variable* reference = findNamed(m_known.program.variables, array.name);
    // A reference is one for all launches.
    if (const TextureSpec* bound = findNamed(m_setup.textures, array.name);
        reference && bound && !bound->buffer.empty())
        return array.name;
    Array texels = array;
    texels.element = reference ? texelOf(*reference) : array.element;
    texels.element = texels.element.size > 0 ? texels.element : *builtinType("float");
    std::string buffer = bufferUpdatedInPlace(array);
    const bool isInPlace = !buffer.empty();
    buffer = isInPlace ? buffer : addBuffer(texels);

    const std::string name = reference ? array.name : unusedName(m_setup, array.name);
    std::erase_if(m_setup.textures, [&](const TextureSpec& texture) { return texture.name == name; });
    m_setup.textures.push_back({.name = name, .buffer = buffer, .dims = std::to_string(array.extents.size())});
    if (!m_known.statedMemory(array.name)) {
        markAsGuess(m_setup, "textures." + name + ".buffer",
                    isInPlace ? "the kernel fetches the neighbours of the cells that it writes"
                              : "the text does not say what it is bound to");
    }
    return name;
}

/// A red/black kernel fetches the cells of one colour from the memory in which it writes the other.
std::string ArgumentMaker::bufferUpdatedInPlace(const Array& texture) {
    const std::optional<Stencil> stencil = stencilIn(m_facts);
    if (!stencil || stencil->input != texture.name || m_facts.paritySymbols.empty() ||
        m_known.statedMemory(texture.name))
        return {};
    std::string buffer = addBuffer(*findNamed(m_facts.arrays, stencil->output));
    BufferSpec& spec = *findNamed(m_setup.buffers, buffer);
    if (findNamed(m_setup.guesses, "buffers." + buffer + ".init")) {
        spec.init = {.expression = "random()"};
        markAsGuess(m_setup, "buffers." + buffer + ".init", "varied values, as the text gives none");
    }
    return spec.shape.size() >= texture.extents.size() ? buffer : "";
}

/// The array with the elements that its buffer gets: those of a NumPy array, where the run depends on them.
Array ArgumentMaker::asStored(const Array& array) const {
    const StatedMemory* memory = m_known.statedMemory(array.name);
    const DtypeFit fit = memory ? dtypeFitOf(*memory, array, m_known) : DtypeFit::Unknown;
    const StatedValue* argument = m_known.statedArgument(array.name);
    // A struct's own fields make for a better guess, and a better view.
    const bool needsDtype = array.element.kind == Type::Kind::Scalar || (argument && !argument->text.empty()) ||
                            (memory && memory->fill == StatedMemory::Fill::Known && memory->init != "0");
    Array stored = array;
    if (fit == DtypeFit::Wrong || (fit != DtypeFit::Unknown && needsDtype)) {
        stored.element = *builtinType(memory->type);
        stored.element.name = memory->type;
    }
    return stored;
}

std::int64_t ArgumentMaker::elementsOf(const std::vector<Expr>& shape) const {
    return m_values.numberOf(productOf(shape));
}

/// Whether the array gets a buffer that is there already. One whose size is a guess grows to suit all of its launches.
bool ArgumentMaker::sharesBuffer(const Array& array, const BufferSpec& wanted, bool isSure, BufferSpec& earlier) {
    const bool isSameMemory = m_known.statedMemory(array.name) != nullptr;
    if (!isSameMemory && earlier.type != wanted.type)
        return false;
    const bool isTooSmall = elementsOf(wanted.shape) > elementsOf(earlier.shape);
    if (!findNamed(m_setup.guesses, "buffers." + earlier.name + ".shape"))
        return isSameMemory || !isTooSmall;
    if (isTooSmall)
        earlier.shape = wanted.shape;
    if (!isSure)
        m_draft.growable[earlier.name] = array.name;
    return true;
}

/// The buffer comes with the shape that the kernel needs. It gets the one that the paste states, or else a guess's
/// mark.
void ArgumentMaker::takeShape(const Array& array, bool isSure, BufferSpec& buffer) {
    const bool isDeclared = array.space == Array::Space::Other;
    const StatedMemory* memory = isDeclared ? nullptr : m_known.statedMemory(array.name);
    const std::vector<Expr> stated = memory ? m_sizer.statedShape(*memory, array.element) : std::vector<Expr>{};
    // The allocation that a table of rows is passed by holds the rows' addresses.
    if (!memory || stated.empty() || (array.hasRowPointers() && stated.size() != 2)) {
        if (!isDeclared)
            markAsGuess(m_setup, "buffers." + buffer.name + ".shape",
                        isSure ? "as far as the kernel's guards and loops reach"
                               : "large enough for how the kernel indexes it");
        if (!isSure)
            m_draft.growable[buffer.name] = array.name;
        return;
    }
    const bool isPitched = !memory->pitch.empty() && stated.size() == 2;
    if (isPitched)
        buffer.pitch = formatted("{} / {}", asOperand(*m_values.resolved(memory->pitch)), array.element.size);
    // For the same elements, the kernel's rows make a better view than a flat allocation.
    if (isPitched || elementsOf(stated) != elementsOf(buffer.shape) || stated.size() >= buffer.shape.size())
        buffer.shape = stated;
}

std::string ArgumentMaker::addBuffer(const Array& passed) {
    if (m_buffers.contains(passed.name))
        return m_buffers[passed.name];
    const Array array = asStored(passed);
    const auto [shape, isSure] = m_sizer.shapeOf(array);
    BufferSpec buffer{.type = typeNameOf(array.element), .shape = shape};

    // Launches share a buffer where they pass the same memory, or the same variable whose memory is not shown.
    const StatedMemory* memory = m_known.statedMemory(array.name);
    const StatedValue* argument = m_known.statedArgument(array.name);
    const bool isPassedByName =
        argument && argument->kind == StatedValue::Kind::Unknown && isIdentifier(argument->text);
    const std::size_t number = memory ? memory - m_known.stated.memories.data() : 0;
    const std::string wanted = memory && isIdentifier(memory->name) ? memory->name
                               : isPassedByName                     ? argument->text
                                                                    : array.name;
    const std::string shared = memory ? m_draft.buffersByMemory[number] : isPassedByName ? wanted : "";
    if (BufferSpec* earlier = findNamed(m_setup.buffers, shared);
        earlier && sharesBuffer(array, buffer, isSure, *earlier))
        return m_buffers[array.name] = shared;

    // A variable or a texture keeps its own name, so its buffer needs another.
    const bool isTexels = array.space == Array::Space::Texture && wanted == array.name;
    buffer.name = unusedName(m_setup, isTexels                             ? wanted + "Texels"
                                      : array.space == Array::Space::Other ? array.name + "Data"
                                                                           : wanted);
    m_buffers[array.name] = buffer.name;
    if (memory)
        m_draft.buffersByMemory[number] = buffer.name;
    takeShape(array, isSure, buffer);
    // Its fill may add the buffers that its fields point to.
    const std::size_t place = m_setup.buffers.size();
    m_setup.buffers.push_back(buffer);
    fillBuffer(array, memory, buffer);
    m_setup.buffers[place] = std::move(buffer);
    return m_setup.buffers[place].name;
}

/// False where the paste's fill cannot be said in the set-up.
bool ArgumentMaker::fillAsStated(const Array& array, const StatedMemory& memory, BufferSpec& buffer) const {
    const bool isComplex =
        memory.isNumPy && array.element.name == memory.type && array.element.kind == Type::Kind::Vector;
    if (array.element.kind != Type::Kind::Scalar && !isComplex && memory.init != "0")
        return false;
    // A complex element is listed as two numbers, and in a fill c says which of them is meant.
    std::vector<Expr> listed;
    for (const Expr& number : memory.data) {
        const auto [real, imaginary] = complexParts(number);
        listed.push_back(real);
        listed.insert(listed.end(), isComplex, imaginary);
    }
    std::vector<Expr> data = m_values.resolved(listed);
    std::int64_t count = isComplex ? 2 : 1;
    for (const Expr& extent : buffer.shape)
        count = volume({count, std::max<std::int64_t>(m_values.numberOf(extent), 0), 1});
    // A short list is padded with zeros, as in C. So `= {0}` clears an array of any size.
    if (!data.empty() && std::cmp_less_equal(count, std::max(mostListedNumbers, data.size()))) {
        data.resize(count, "0");
        buffer.data = std::move(data);
        return true;
    }
    const auto [real, imaginary] = complexParts(data == std::vector<Expr>{"0"} ? "0" : memory.init);
    const Expr init = isComplex && real != imaginary ? formatted("c == 0 ? {} : {}", asOperand(real), imaginary) : real;
    if (real.empty() || !sampleOf(init, m_setup.values))
        return false;
    buffer.init.expression = init;
    return true;
}

void ArgumentMaker::fillBuffer(const Array& array, const StatedMemory* memory, BufferSpec& buffer) {
    using Fill = StatedMemory::Fill;
    if (memory && (memory->fill == Fill::None || (memory->fill == Fill::Known && fillAsStated(array, *memory, buffer))))
        return;
    const bool isOutput =
        m_facts.hidesIndexing ? namesOutput(array.name) : array.isWritten && !array.isRead && !array.escapes;
    const bool isInput = !isOutput && !array.startsAtZero;
    // An output stays unset where a stated grid leaves some of it out, so that this is reported.
    buffer.init = isInput ? fillOf(array.name, array.element)
                          : ValueSpec{.expression = m_draft.gridCoversData || array.isRead ? "0" : ""};
    if (!buffer.init.isTable && elementsOf(buffer.shape) > mostRandomElements)
        buffer.init.expression = quickerThan(buffer.init.expression, m_setup.buffers.size());
    if (!buffer.init.empty())
        markAsGuess(m_setup, "buffers." + buffer.name + ".init",
                    isInput ? "varied values, as the text gives none" : "a start for what the kernel writes");
}

ValueSpec ArgumentMaker::fillOf(const std::string& name, const Type& type) {
    if (type.kind == Type::Kind::Pointer) {
        const Array* array = findNamed(m_facts.arrays, name);
        return {.expression = array && (array->isRead || array->isWritten) ? addBuffer(*array) : "nullptr"};
    }
    if (type.kind == Type::Kind::Array)
        return type.element().kind == Type::Kind::Struct || holdsPointers(type) ? ValueSpec{.expression = "0"}
                                                                                : fillOf(name, type.element());
    if (type.kind == Type::Kind::Scalar || (type.kind == Type::Kind::Vector && isFloating(type.scalar)))
        return {.expression = numberFill(name, type)};
    ValueSpec table{.expression = type.fields.empty() ? "0" : "", .isTable = !type.fields.empty()};
    for (const Field& field : type.fields) {
        if (isIdentifier(field.name))
            table.fields.emplace_back(fillOf(fieldSymbol(name, field.name), field.type)).name = field.name;
    }
    return table;
}

Expr ArgumentMaker::numberFill(const std::string& name, const Type& type) const {
    const Symbol* symbol = findNamed(m_facts.symbols, name);
    if (symbol && symbol->kind == Symbol::Kind::Stored && m_values.has(name))
        return m_values.of(name);
    if (isFloating(type.scalar))
        return variedReal;
    if (m_values.has(rangeSymbol(name))) {
        const Expr end = asOperand(m_values.of(rangeSymbol(name)));
        if (m_roles.offsetTables.contains(name))
            return formatted("min(3 * i, {} - 1)", end);
        // A reversal would be its own inverse, and hide a gather that should be a scatter.
        return m_draft.permutations.contains(name)
                   ? formatted("(i + {} / 3 + {}) % {}", end, m_setup.buffers.size(), end)
                   : formatted("(int)(random() * {})", end);
    }
    if (!m_variation.wholeFill.empty())
        return m_variation.wholeFill;
    const bool isFlag = type.scalar == Scalar::Bool ||
                        hasPart(name, {"flag", "flags", "visited", "alive", "active", "board", "frontier"});
    return isFlag ? variedTruth : variedWhole;
}

} // namespace kp::infer
