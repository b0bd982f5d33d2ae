#include "infer/draft/python_misfits.h"

#include "infer/formulas.h"
#include "infer/stated/python/dtypes.h"
#include "model/wording.h"
#include "platform/format.h"

#include <algorithm>
#include <cmath>

namespace kp::infer {

namespace {

using Kind = StatedValue::Kind;
using Caller = StatedLaunch::Caller;

/// Signed and unsigned integers count as the same, since small numbers have the same bits in both.
bool holdSameNumbers(Scalar one, Scalar other) {
    return isFloating(one) || isFloating(other) ? one == other : sizeOf(one) == sizeOf(other);
}

std::string shapeText(const Layout& layout) {
    std::vector<std::string> extents;
    extents.reserve(layout.axes.size());
    for (const Layout::Axis& axis : layout.axes)
        extents.push_back(withCommas(axis.extent));
    return joined(extents, " × ");
}

class MisfitFinder {
public:
    MisfitFinder(const LaunchFacts& known, const SymbolValues& values)
        : m_known(known), m_values(values), m_arguments(*known.launch.arguments), m_parameters(known.kernel.parameters),
          m_kernel(bareKernelName(known.kernel.name)) {}

    std::vector<Finding> find() {
        for (m_place = 0; m_place < std::min(m_arguments.size(), m_parameters.size()); ++m_place) {
            const Array* array = findNamed(m_known.facts.arrays, parameterName(m_known.kernel, m_place));
            if (argument().kind == Kind::Number && parameter().type.kind == Type::Kind::Scalar)
                checkNumber();
            else if (argument().kind == Kind::Memory && parameter().type.kind == Type::Kind::Scalar)
                checkArrayForNumber();
            else if (argument().kind == Kind::Memory && array && array->space == Array::Space::Buffer)
                checkArray(*array);
        }
        return std::move(m_findings);
    }

private:
    const StatedValue& argument() const { return m_arguments[m_place]; }
    const Parameter& parameter() const { return m_parameters[m_place]; }
    const StatedMemory& memory() const { return m_known.stated.memories[argument().memory]; }

    std::string nameOfArgument() const {
        return argument().variable.empty() ? formatted("argument {}", m_place + 1) : argument().variable;
    }

    std::string kernelTakes() const {
        return formatted("{} takes {} as {}", m_kernel, parameterName(m_known.kernel, m_place), parameter().type.name);
    }

    void report(std::string message, std::string hint, Severity severity = Severity::Error) {
        m_findings.push_back({.kind = FindingKind::Setup,
                              .severity = severity,
                              .message = std::move(message),
                              .hint = std::move(hint),
                              .line = m_known.launch.line,
                              .kernel = m_known.kernel.name});
    }

    /// PyCUDA packs the arguments one after the other, so one that is too wide is harmless only before padding.
    bool displacesOthers(std::size_t size) const {
        const std::size_t offset = parameter().offset;
        return m_known.launch.caller == Caller::PyCuda &&
               (offset % size != 0 ||
                (m_place + 1 < m_parameters.size() && m_parameters[m_place + 1].offset < offset + size));
    }

    void checkNumber() {
        const Type& wanted = parameter().type;
        const bool isPlain = argument().type.empty();
        const std::optional<Type> given =
            builtinType(isPlain ? typeOfPlainNumber(argument().text, m_known.stated.values) : argument().type);
        if (!given || m_known.typesAreGuessed || dtypeOf(wanted).empty())
            return;
        const std::string hint =
            formatted("pass np.{}({})", dtypeOf(wanted), argument().variable.empty() ? "…" : argument().variable);
        const char* pythonType = isFloating(given->scalar) ? "float" : "int";
        if (isPlain && m_known.launch.caller == Caller::PyCuda)
            return report(formatted("{} is a Python {}, which PyCUDA refuses, since it has no size; {}",
                                    nameOfArgument(), pythonType, kernelTakes()),
                          hint);
        // The kernel finds a small integer in the first bytes of a wider one.
        const bool isWiderInteger =
            !isFloating(given->scalar) && !isFloating(wanted.scalar) && given->size > wanted.size;
        if (holdSameNumbers(given->scalar, wanted.scalar) || (isWiderInteger && !displacesOthers(given->size)))
            return;
        // Zero has the same bits in every type.
        if (given->size >= wanted.size && sampleOf(argument().text, m_known.stated.values) == 0 &&
            !displacesOthers(given->size))
            return;
        report(formatted("{} is {}{}, but {} and would misread {}", nameOfArgument(),
                         isPlain ? formatted("a Python {}, which CuPy passes as ", pythonType) : "", dtypeOf(*given),
                         kernelTakes(), isWiderInteger ? "the arguments from there on" : "its bits"),
               "nothing converts a kernel's arguments: " + hint);
    }

    void checkArrayForNumber() {
        // An array of the host is passed by value, and an address may be meant as a number.
        if (memory().isOnDevice && (parameter().type.size < sizeof(void*) || isFloating(parameter().type.scalar)))
            report(formatted("{} is memory of the device, but {} and would get a part of its address", nameOfArgument(),
                             kernelTakes()),
                   formatted("check the order of the arguments; a number is passed as np.{}(…)",
                             dtypeOf(parameter().type)));
    }

    void checkArray(const Array& array) {
        if (!memory().isOnDevice && memory().isNumPy)
            return report(
                formatted("{} is a NumPy array in the host's memory, but {}", nameOfArgument(), kernelTakes()),
                m_known.launch.caller == Caller::CuPy
                    ? "copy it to the device with cp.asarray()"
                    : "wrap it in cuda.In(), cuda.Out() or cuda.InOut(), or copy it with gpuarray.to_gpu()");
        if (dtypeFitOf(memory(), array, m_known) == DtypeFit::Wrong)
            return reportDtype(array);
        if (argument().view && argument().view->layout)
            checkView(array, *argument().view->layout);
    }

    void reportDtype(const Array& array) {
        const std::string held = dtypeOf(*builtinType(memory().type));
        if (array.hasRowPointers())
            return report(formatted("{} holds {}, but {}, which is a table of pointers to rows", nameOfArgument(), held,
                                    kernelTakes()),
                          formatted("an array is one flat block: take a {}*, and index it as [row * columns + column]",
                                    array.element.name));
        const std::string wanted = dtypeOf(Type{.kind = Type::Kind::Scalar,
                                                .size = sizeOf(leavesOf(array.element)[0].scalar),
                                                .scalar = leavesOf(array.element)[0].scalar});
        const bool isComplex = held.starts_with("complex") && array.element.kind != Type::Kind::Scalar;
        report(formatted("{} holds {}, but {} and would misread its bits", nameOfArgument(), held, kernelTakes()),
               formatted("{}make the array with dtype=np.{}, or change the kernel's type",
                         held == "float64" || held == "int64" ? held + " is NumPy's default, and nothing converts it: "
                                                              : "nothing converts an array: ",
                         !isComplex            ? wanted
                         : wanted == "float32" ? "complex64"
                                               : "complex128"));
    }

    /// How a kernel steps through an array, in its elements.
    struct Walk {
        std::set<std::int64_t> strides;
        std::int64_t end = 0;
        bool isSure = true;
    };

    Walk walkThrough(const Array& array) const {
        Walk walk{.isSure = !array.escapes};
        for (const Footprint& footprint : m_known.roles.footprints) {
            if (footprint.access->array != array.name)
                continue;
            for (const Reach& reach : footprint.reaches.back()) {
                for (const Dimension& dimension : reach.dimensions)
                    walk.strides.insert(std::abs(m_values.numberOf(dimension.stride)));
                walk.end = std::max(walk.end, m_values.numberOf(reach.end()));
                walk.isSure &= reach.isSure && footprint.reaches.size() == 1;
            }
        }
        return walk;
    }

    /// Whether the launch hands the kernel a stride that it could not know from the shape, in elements or in bytes.
    bool passesStride(const Layout& layout, std::int64_t elementBytes) const {
        const Layout dense = Layout::dense(layout.extents());
        return std::ranges::any_of(m_arguments, [&](const StatedValue& value) {
            if (value.kind != Kind::Number)
                return false;
            const double number = sampleOf(value.text, m_known.stated.values).value_or(NAN);
            return std::ranges::any_of(layout.axes, [&](const Layout::Axis& axis) {
                const bool isOwn = axis.stride != 1 && std::ranges::count(dense.extents(), axis.stride) == 0;
                return axis.extent > 1 && isOwn && (number == axis.stride || number == axis.stride * elementBytes);
            });
        });
    }

    /// Whether another array of its size lies in another order, so that equal indices lead to different elements.
    bool liesUnlikeOthers(const Layout& layout) const {
        return std::ranges::any_of(m_arguments, [&](const StatedValue& other) {
            if (!other.view || other.view->shape.empty())
                return false;
            std::vector<std::int64_t> extents;
            for (const Expr& extent : other.view->shape)
                extents.push_back(evaluateWhole(extent, m_known.stated.values).value_or(0));
            return extents == layout.extents() && (!other.view->layout || other.view->layout->axes != layout.axes);
        });
    }

    /// For an array that has no gaps, but its axes in another order.
    bool isTakenForRows(const Layout& layout, const Walk& walk) const {
        const std::int64_t columns = layout.axes.back().extent;
        const bool stepsByRows = walk.strides.contains(columns) && columns > 1;
        const bool stepsAsItLies = walk.strides.contains(layout.axes.back().stride);
        // In a square the two cannot be told apart. Whoever asks for columns has a kernel that expects them.
        if (stepsByRows)
            return !stepsAsItLies || argument().view->made != inColumnOrder;
        return !stepsAsItLies && liesUnlikeOthers(layout);
    }

    void checkView(const Array& array, const Layout& layout) {
        const std::optional<Type> held = builtinType(memory().type);
        const Walk walk = walkThrough(array);
        const bool countsOtherElements = held && held->size != array.element.size; // Then strides cannot be compared.
        const bool staysInContiguousPart =
            layout.isContiguous() || (walk.isSure && walk.end <= layout.contiguousCount());
        if (countsOtherElements || staysInContiguousPart ||
            passesStride(layout, static_cast<std::int64_t>(array.element.size)))
            return;
        const bool followsStrides = std::ranges::all_of(layout.axes, [&](const Layout::Axis& axis) {
            return axis.extent == 1 || (axis.stride > 0 && walk.strides.contains(axis.stride));
        });
        if (layout.isDense() ? !isTakenForRows(layout, walk) : followsStrides)
            return;
        report(formatted("{} is {} of {} elements, which do not lie row after row in memory; {} gets only their "
                         "address, and from element {} on finds others",
                         nameOfArgument(), argument().view->made, shapeText(layout), m_kernel,
                         withCommas(layout.contiguousCount())),
               formatted("a kernel knows nothing of strides: pass {}.ascontiguousarray({}){}, or pass the strides too",
                         m_known.launch.caller == Caller::CuPy ? "cp" : "np",
                         argument().variable.empty() || memory().copiedView ? "…" : argument().variable,
                         array.isWritten ? " and copy the result back" : ""),
               layout.isDense() || !walk.isSure ? Severity::Warning : Severity::Error);
    }

    const LaunchFacts& m_known;
    const SymbolValues& m_values;
    const std::vector<StatedValue>& m_arguments;
    const std::vector<Parameter>& m_parameters;
    std::string m_kernel;
    std::size_t m_place = 0;
    std::vector<Finding> m_findings;
};

} // namespace

DtypeFit dtypeFitOf(const StatedMemory& memory, const Array& array, const LaunchFacts& known) {
    const std::optional<Type> held = memory.isNumPy ? builtinType(memory.type) : std::nullopt;
    const std::vector<Leaf> leaves = leavesOf(array.element);
    if (!held || leaves.empty() || known.typesAreGuessed)
        return DtypeFit::Unknown;
    if (array.hasRowPointers())
        return holdSameNumbers(held->scalar, Scalar::U64) ? DtypeFit::Unknown : DtypeFit::Wrong;
    const auto areAll = [&](Scalar scalar) {
        return std::ranges::all_of(
            leaves, [&](const Leaf& leaf) { return !leaf.isPointer && holdSameNumbers(leaf.scalar, scalar); });
    };
    if (areAll(held->scalar))
        return DtypeFit::Same;
    const bool isCastInKernel = std::ranges::any_of(
        known.facts.accesses, [&](const Access& access) { return access.array == array.name && access.width != 1; });
    // Four bytes of a pixel may be read as one word.
    const bool packsLastAxis = memory.shape.size() > 1 && evaluateWhole(memory.shape.back(), known.stated.values) ==
                                                              std::int64_t(array.element.size / held->size);
    const bool isRoom = held->size == 1 && (array.element.kind == Type::Kind::Struct || packsLastAxis);
    const bool isTakenAsDeclared =
        (array.isRead || array.isWritten) && !isCastInKernel && !array.escapes && !array.isUntyped;
    const bool mixesTypes = !areAll(leaves[0].scalar); // No plain dtype could fit such a struct.
    return isTakenAsDeclared && !isRoom && !mixesTypes ? DtypeFit::Wrong : DtypeFit::Bytes;
}

std::vector<Finding> misfitsIn(const LaunchFacts& known, const SymbolValues& values) {
    const bool isChecked = known.launch.caller != Caller::Other && known.launch.arguments;
    return isChecked ? MisfitFinder(known, values).find() : std::vector<Finding>{};
}

} // namespace kp::infer
