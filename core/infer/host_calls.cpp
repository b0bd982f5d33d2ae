// The calls of the runtime, the driver, JCuda, PyCUDA and CuPy that allocate, copy and launch.
#include "infer/host_reader.h"
#include "infer/polynomial.h"
#include "infer/words.h"
#include "model/wording.h"
#include "platform/format.h"
#include "syntax/text.h"

#include <algorithm>

namespace kp::infer {

namespace {

using Kind = Node::Kind;
using Fill = StatedMemory::Fill;

constexpr std::size_t mostLaunches = 12;

/// The variable in `(void**)&name`.
std::string variableIn(const Node& node) {
    return node.kind == Kind::Cast || node.is(Kind::Unary, "&") ? variableIn(node.parts[0])
           : node.kind == Kind::Name                            ? node.text
                                                                : "";
}

/// JCuda wraps each argument in an array and a pointer.
StatedValue unwrapped(const StatedValue& value) { return value.items.size() == 1 ? unwrapped(value.items[0]) : value; }

std::optional<std::vector<StatedValue>> argumentsIn(const StatedValue& list) {
    if (list.kind != StatedValue::Kind::Tuple)
        return std::nullopt;
    std::vector<StatedValue> arguments;
    std::ranges::transform(list.items, std::back_inserter(arguments), unwrapped);
    return arguments;
}

} // namespace

StatedValue HostReader::keyword(const Arguments& arguments, const std::string& name, std::size_t place) {
    return arguments.keywords.contains(name) ? evaluate(*arguments.keywords.at(name)) : arguments[place];
}

StatedValue HostReader::call(const Node& node) {
    const Node& callee = node.parts[0];
    const std::string& name = callee.text;
    Arguments arguments;
    for (const Node& argument : std::span(node.parts).subspan(1)) {
        if (m_python && argument.is(Kind::Assign, "=") && argument.parts[0].kind == Kind::Name) {
            arguments.keywords[argument.parts[0].text] = &argument.parts[1];
            continue;
        }
        Value values = tupleOf({&argument, 1});
        arguments.isWhole &= values.kind == Value::Kind::Tuple;
        arguments.nodes.insert(arguments.nodes.end(), values.items.size(), &argument);
        std::ranges::move(values.items, std::back_inserter(arguments.values));
    }
    const Value owner = evaluate(callee.kind == Kind::Member ? callee.parts[0] : callee);
    m_line = m_python ? node.line - m_python->linesBefore : 0;
    if (callLaunch(callee, owner, arguments))
        return {};
    if (std::optional<Value> result = callMemory(name, arguments))
        return *result;
    if (const Node* function = callee.kind == Kind::Name ? functionNamed(name) : nullptr)
        return callFunction(*function, arguments);
    if (std::optional<Value> result =
            m_python ? callPython(callee, owner, arguments) : callOnArray(callee, owner, arguments))
        return *result;
    if (std::optional<Value> result = m_python ? std::nullopt : callArithmetic(name, arguments))
        return *result;
    // One of the post's other kernels, whose launches must not be taken for this one's.
    if (const Value& kernel = arguments[name == "RawKernel" ? 1 : 0];
        isOneOf(name, {"get_function", "RawKernel"}) && kernel.kind == Value::Kind::Text && isIdentifier(kernel.text))
        return {Value::Kind::Kernel};
    if (const Value kernel = name == "RawKernel" ? keyword(arguments, "name", 1) : Value{};
        kernel.kind == Value::Kind::Kernel)
        return kernel;
    if (const auto kernel = std::ranges::find(arguments.values, Value::Kind::Kernel, &Value::kind);
        kernel != arguments.values.end()) {
        if (name == "cuModuleGetFunction")
            set(variableIn(*arguments.nodes[0]), *kernel);
        return *kernel;
    }
    // What is not understood may fill an array, or set a variable through its address.
    for (std::size_t place = 0;
         place < arguments.values.size() && !hasPart(name, {"print", "printf", "println", "free", "display", "show"});
         ++place) {
        setFill(arguments[place], "");
        if (arguments.nodes[place]->is(Kind::Unary, "&") && arguments[place].kind == Value::Kind::Number)
            m_variables.erase(variableIn(*arguments.nodes[place]));
    }
    return {};
}

std::optional<StatedValue> HostReader::callArithmetic(const std::string& name, const Arguments& arguments) {
    Value tuple{Value::Kind::Tuple, "", arguments.values};
    if (name == "dim3")
        return converted(tuple, name);
    if (name == "to")
        return tuple;
    if (name == "rand" || name == "nextFloat" || name == "nextDouble")
        return number(name == "rand" ? "(int)(random() * 2147483647)" : "random()");
    if (!m_python && (name.find("int") <= 1 || name.starts_with("float") || name == "double"))
        return converted(arguments[0], name.starts_with('f') || name == "double" ? "double" : "long");
    const std::vector<Expr> numbers = extentsOf(tuple);
    if (numbers.size() == 2 && (isOneOf(lowerCase(name), {"idivup", "divup", "div_up", "cdiv", "ceil_div", "ceildiv"})))
        return number(formatted("({0} + {1} - 1) / {1}", asOperand(numbers[0]), asOperand(numbers[1])));
    const bool isKnown = evaluateWhole(formatted("{}({})", name, numbers.size() == 2 ? "1, 1" : "1"), {}).has_value();
    if (numbers.empty() || numbers.size() > 2 || !isKnown)
        return std::nullopt;
    return number(formatted("{}({})", name, joined(numbers, ", ")));
}

void HostReader::copy(const Value& target, const Value& source) {
    m_copies = true;
    StatedMemory* to = memoryOf(unwrapped(target));
    const StatedMemory* from = memoryOf(unwrapped(source));
    // What is copied back shows as which type the script takes it.
    if (to && to->isNumPy && from && from->type.empty() && !to->isOnDevice) {
        memoryOf(unwrapped(source))->type = to->type;
        memoryOf(unwrapped(source))->isNumPy = true;
    }
    if (!to || to->wasLaunched)
        return;
    const bool isKnown = from && from->fill == Fill::Known && !from->wasLaunched && unwrapped(source).text.empty() &&
                         (!source.view || !source.view->layout || source.view->layout->offset == 0);
    setFill(unwrapped(target), isKnown                                         ? from->init
                               : unwrapped(source).kind == Value::Kind::Number ? unwrapped(source).text
                                                                               : "");
    if (isKnown && !from->data.empty()) {
        to->fill = Fill::Known;
        to->data = from->data;
    }
    if (from && from->isNumPy && to->type.empty()) {
        to->type = from->type;
        to->isNumPy = true;
    }
    // The bytes are copied as they lie, so the kernel meets the array's order.
    if (source.view && source.view->layout && source.view->layout->isDense())
        to->copiedView = source.view;
}

std::optional<StatedValue> HostReader::callMemory(const std::string& name, const Arguments& arguments) {
    const auto allocate = [&](const Expr& bytes, Fill fill) {
        set(variableIn(*arguments.nodes[0]), addMemory({.isOnDevice = true, .bytes = bytes, .fill = fill}));
    };
    const std::size_t count = arguments.values.size();
    const Expr last = numberOf(arguments[count - 1]);
    if (count >= 2 && isOneOf(name, {"cudaMalloc", "cuMemAlloc", "cudaMallocAsync", "cudaMallocManaged",
                                     "cudaMallocHost", "cudaHostAlloc"})) {
        allocate(numberOf(arguments[1]), Fill::None);
    } else if (count == 4 && name == "cudaMallocPitch" && !numberOf(arguments[2]).empty() && !last.empty()) {
        set(variableIn(*arguments.nodes[1]), number(formatted("({} + 511) / 512 * 512", numberOf(arguments[2]))));
        const Value pitch = named(variableIn(*arguments.nodes[1]));
        allocate(binary("*", pitch, arguments[3]).text, Fill::Unknown);
        StatedMemory& memory = m_statement.memories.back();
        memory.pitch = numberOf(pitch);
        memory.rowBytes = numberOf(arguments[2]);
        memory.rows = last;
    } else if (isOneOf(name, {"malloc", "calloc", "mem_alloc"})) {
        const Expr bytes = name == "calloc" ? binary("*", arguments[0], arguments[1]).text : last;
        Value memory = addMemory({.isOnDevice = name == "mem_alloc", .bytes = bytes});
        if (name != "mem_alloc")
            setFill(memory, name == "calloc" ? "0" : "");
        return memory;
    } else if (count >= 2 && (name.starts_with("cudaMemcpyToSymbol") || name.starts_with("cudaBindTexture"))) {
        const std::size_t place = name.starts_with("cudaBind") && !name.ends_with("Array") ? 1 : 0;
        const Value& source = arguments[place + 1];
        if (source.kind == Value::Kind::Memory)
            m_statement.bindings.emplace(arguments.nodes[place]->text, source.memory);
        else if (source.kind == Value::Kind::Number)
            m_statement.numbers[arguments.nodes[place]->text] = source.text;
    } else if (lowerCase(name).find("memcpy") != std::string::npos) {
        checkPyCudaCopy(name, arguments);
        copy(arguments[0], arguments[name.find("2D") == std::string::npos ? 1 : 2]);
    } else if (lowerCase(name).find("memset") != std::string::npos) {
        setFill(arguments[0], numberOf(arguments[1]) == "0" ? "0" : "");
    } else if (name == "swap" && count == 2) {
        m_variables[variableIn(*arguments.nodes[0])] = arguments[1];
        m_variables[variableIn(*arguments.nodes[1])] = arguments[0];
    } else {
        return std::nullopt;
    }
    return Value{};
}

std::string HostReader::kernelOf(const Value& function) const {
    return function.kind == Value::Kind::Kernel ? function.text : m_kernels.size() == 1 ? m_kernels[0] : "";
}

bool HostReader::callLaunch(const Node& callee, const Value& function, const Arguments& arguments) {
    const auto extents = [&](std::size_t first, std::size_t count) {
        return extentsOf(
            {Value::Kind::Tuple, "", {arguments.values.begin() + first, arguments.values.begin() + first + count}});
    };
    const auto shared = [&](const Value& bytes) {
        return numberOf(bytes).empty() ? std::nullopt : std::optional(numberOf(bytes));
    };
    const auto sharedKeyword = [&](const std::string& name) {
        return arguments.keywords.contains(name) ? shared(keyword(arguments, name, SIZE_MAX)) : "";
    };
    const std::string& name = callee.text;
    const std::size_t count = arguments.values.size();
    const Value all{Value::Kind::Tuple, "", arguments.values};
    if (name == "cuLaunchKernel" && count >= 10) {
        addLaunch(
            {kernelOf(arguments[0]), extents(1, 3), extents(4, 3), shared(arguments[7]), argumentsIn(arguments[9])});
    } else if (isOneOf(name, {"cudaLaunchKernel", "cudaLaunchCooperativeKernel"}) && count >= 4) {
        addLaunch({kernelOf(arguments[0]), extentsOf(arguments[1]), extentsOf(arguments[2]), shared(arguments[4]),
                   argumentsIn(arguments[3])});
    } else if (name == "setGridSize" || name == "setBlockSize") {
        (name == "setGridSize" ? m_statement.loose.grid : m_statement.loose.block) = extentsOf(all);
    } else if (name == "call" && function.kind == Value::Kind::Kernel) {
        addLaunch({function.text, {}, {}, {}, argumentsIn(all)});
    } else if (name == "prepared_call" && count >= 2) {
        // Old scripts give the block to prepare().
        const bool givesBlock = arguments[1].kind == Value::Kind::Tuple;
        addLaunch({kernelOf(function), extentsOf(arguments[0]), extentsOf(givesBlock ? arguments[1] : Value{}),
                   sharedKeyword("shared_size"),
                   givesBlock && arguments.isWhole
                       ? std::optional(std::vector(arguments.values.begin() + 2, arguments.values.end()))
                       : std::nullopt});
    } else if (arguments.keywords.contains("block") && !arguments.keywords.contains("args") && name != "prepare" &&
               (function.kind == Value::Kind::Kernel || count > 0)) {
        addLaunch(
            {kernelOf(function),
             arguments.keywords.contains("grid") ? extentsOf(keyword(arguments, "grid", 0)) : std::vector<Expr>{"1"},
             extentsOf(keyword(arguments, "block", 0)), sharedKeyword("shared"),
             arguments.isWhole ? std::optional(arguments.values) : std::nullopt, StatedLaunch::Caller::PyCuda});
    } else if (function.kind == Value::Kind::Kernel && m_python &&
               (count >= 3 || arguments.keywords.contains("args"))) {
        const Value given = keyword(arguments, "args", 2);
        addLaunch({function.text, extentsOf(keyword(arguments, "grid", 0)), extentsOf(keyword(arguments, "block", 1)),
                   count > 3 ? shared(arguments[3]) : sharedKeyword("shared_mem"),
                   given.kind == Value::Kind::Tuple ? std::optional(given.items) : std::nullopt,
                   StatedLaunch::Caller::CuPy});
    } else {
        return false;
    }
    return true;
}

void HostReader::launchWithChevrons(const Node& node) {
    const Node& name = node.parts[0];
    const std::vector<Node>& given = node.parts[2].parts;
    const std::vector<Value> configuration = evaluate(node.parts[1]).items;
    StatedLaunch launch{.kernel = std::ranges::count(m_kernels, name.text) > 0 ? name.text : ""};
    if (!name.type.empty() && !launch.kernel.empty()) {
        const auto constant = [&](const std::string& word) {
            const std::optional<std::int64_t> known = evaluateWhole(numberOf(named(word)), m_statement.values);
            return known && m_variables.contains(word) ? std::to_string(*known) : "";
        };
        launch.kernel += "<" + withNamesReplaced(name.type, constant) + ">";
    }
    if (configuration.size() >= 2) {
        launch.grid = extentsOf(converted(configuration[0], "int"));
        launch.block = extentsOf(converted(configuration[1], "int"));
        if (configuration.size() == 2 || !numberOf(configuration[2]).empty())
            launch.shared = configuration.size() == 2 ? "" : numberOf(configuration[2]);
    }
    if (!given.empty() && std::ranges::count(given, Kind::Unknown, &Node::kind) == 0 && given.back().text != "…")
        launch.arguments = evaluate(node.parts[2]).items;
    addLaunch(std::move(launch));
}

void HostReader::addLaunch(StatedLaunch launch) {
    if (launch.kernel.empty() || !isInOwnLines()) {
        for (const Value& argument : launch.arguments.value_or(std::vector<Value>{})) {
            if (launch.kernel.empty() && m_python)
                setFill(argument, ""); // Another kernel may write it.
        }
        return;
    }
    if (m_statement.launches.size() == mostLaunches)
        return;
    launch.line = m_line;
    for (std::vector<Expr>* extents : {&launch.grid, &launch.block}) {
        while (extents->size() > 1 && extents->back() == "1")
            extents->pop_back();
    }
    if (launch.shared == "0")
        launch.shared = "";
    for (Value& argument : launch.arguments ? std::span(*launch.arguments) : std::span<Value>()) {
        if (argument.kind == Value::Kind::None)
            argument = {.kind = Value::Kind::Number, .text = "0", .type = std::string(unknownType)};
        StatedMemory* memory = memoryOf(argument);
        if (!memory)
            continue;
        memory->wasLaunched = true;
        if (!argument.view)
            argument.view = memory->copiedView;
        else if (!argument.view->layout && !argument.view->shape.empty())
            memory->shape = argument.view->shape;
        else if (argument.view->layout && argument.view->layout->offset != 0)
            argument.text = formatted(" + {}", argument.view->layout->offset);
    }
    m_statement.launches.push_back(std::move(launch));
}

} // namespace kp::infer
