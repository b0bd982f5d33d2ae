#include "infer/draft/setup_names.h"

#include "model/guesses.h"
#include "syntax/text_edits.h"

namespace kp {
namespace {

/// A called name is a function and a subscripted one is a buffer, so one word can mean three things.
enum class Use { Bare, Subscripted, Called };

class Renamer {
public:
    Renamer(std::string from, std::string to) : m_from(std::move(from)), m_to(std::move(to)) {}

    void whole(std::string& name) const {
        if (name == m_from)
            name = m_to;
    }

    void within(Expr& expression, Use use) const {
        const std::vector<Token> tokens = lex(expression);
        TextEdits edits(expression);
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            const std::string_view next = at + 1 < tokens.size() ? tokens[at + 1].text : "";
            if (tokens[at].text == m_from && use == (next == "("   ? Use::Called
                                                     : next == "[" ? Use::Subscripted
                                                                   : Use::Bare))
                edits.replace(tokens[at].text, m_to);
        }
        expression = edits.result();
    }

    void within(ValueSpec& value, Use use) const {
        within(value.expression, use);
        for (ValueSpec& field : value.fields)
            within(field, use);
    }

    void within(NamedExpr& entry, Use use) const { within(entry.value, use); }

    void within(LaunchSpec& launch, Use use) const {
        withinAll(use, launch.grid, launch.block, launch.shared, launch.args, launch.repeat, launch.nested);
    }

    void within(BufferSpec& buffer, Use use) const {
        withinAll(use, buffer.shape, buffer.pitch, buffer.init, buffer.expect, buffer.expectWhere, buffer.tolerance);
        if (buffer.data)
            within(*buffer.data, use);
    }

    void within(Setup& setup, Use use) const {
        withinAll(use, setup.timeout, setup.values, setup.defines, setup.buffers, setup.launches, setup.loop.count,
                  setup.loop.measure, setup.loop.until);
        if (setup.reference)
            within(*setup.reference, use);
        for (CaseSpec& each : setup.exercise ? std::span(setup.exercise->cases) : std::span<CaseSpec>())
            withinAll(use, each.values, each.goals);
    }

    template <class Item> void within(std::vector<Item>& items, Use use) const {
        for (Item& item : items)
            within(item, use);
    }

private:
    template <class... Parts> void withinAll(Use use, Parts&... parts) const { (within(parts, use), ...); }

    std::string m_from;
    std::string m_to;
};

void renameBufferUses(Setup& setup, const Renamer& rename) {
    rename.within(setup, Use::Subscripted);
    for (LaunchSpec* launch : allCalls(setup))
        rename.within(launch->args, Use::Bare);
    for (BufferSpec& buffer : setup.buffers) {
        for (ValueSpec& field : buffer.init.fields)
            rename.whole(field.expression);
    }
    for (NamedExpr& symbol : setup.symbols)
        rename.whole(symbol.value);
    for (TextureSpec& texture : setup.textures)
        rename.whole(texture.buffer);
    for (SwapSpec& swap : setup.loop.swaps) {
        rename.whole(swap.first);
        rename.whole(swap.second);
    }
    rename.whole(setup.loop.watch);
}

} // namespace

bool isNameTaken(const Setup& setup, std::string_view name) {
    return findNamed(setup.values, name) || findNamed(setup.defines, name) || findNamed(setup.buffers, name) ||
           findNamed(setup.textures, name);
}

std::string unusedName(const Setup& setup, const std::string& wanted) {
    std::string name = wanted;
    for (int number = 2; isNameTaken(setup, name); ++number)
        name = wanted + std::to_string(number);
    return name;
}

const BufferSpec* bufferOfArgument(const Setup& setup, const ValueSpec& argument) {
    return findNamed(setup.buffers, argument.expression.substr(0, argument.expression.find_first_of(" +")));
}

bool isBufferUsed(const Setup& setup, const std::string& name) {
    Setup renamed = setup;
    renameBufferUses(renamed, Renamer(name, name + "_"));
    return renamed != setup;
}

void dropValueIfUnused(Setup& setup, const std::string& name) {
    Setup renamed = setup;
    Renamer(name, name + "_").within(renamed, Use::Bare);
    if (renamed != setup)
        return;
    forgetGuess(setup, "values." + name);
    std::erase_if(setup.values, [name](const NamedExpr& value) { return value.name == name; });
}

void renameValue(Setup& setup, const std::string& from, const std::string& to) {
    const Renamer rename(from, to);
    for (NamedExpr& value : setup.values)
        rename.whole(value.name);
    for (CaseSpec& each : setup.exercise ? std::span(setup.exercise->cases) : std::span<CaseSpec>()) {
        for (NamedExpr& value : each.values)
            rename.whole(value.name);
    }
    rename.within(setup, Use::Bare);
}

void renameBuffer(Setup& setup, const std::string& from, const std::string& to) {
    const Renamer rename(from, to);
    for (BufferSpec& buffer : setup.buffers)
        rename.whole(buffer.name);
    renameBufferUses(setup, rename);
}

void renameTexture(Setup& setup, const std::string& from, const std::string& to) {
    const Renamer rename(from, to);
    for (TextureSpec& texture : setup.textures)
        rename.whole(texture.name);
    for (LaunchSpec* launch : allCalls(setup))
        rename.within(launch->args, Use::Bare);
}

void renameIndex(LaunchSpec& launch, const std::string& from, const std::string& to) {
    const Renamer rename(from, to);
    for (NamedExpr& index : launch.repeat)
        rename.whole(index.name);
    rename.within(launch, Use::Bare);
}

std::string mainBufferOf(const Setup& setup, const Program& program) {
    if (!setup.loop.watch.empty())
        return setup.loop.watch;
    std::string last;
    for (const LaunchSpec* launch : allCalls(setup)) {
        const Kernel* kernel = findCallee(program, *launch);
        for (std::size_t i = 0; kernel && i < std::min(launch->args.size(), kernel->parameters.size()); ++i) {
            const Type& type = kernel->parameters[i].type;
            const BufferSpec* buffer = bufferOfArgument(setup, launch->args[i]);
            if (buffer && type.kind == Type::Kind::Pointer && !type.target().isConst)
                last = buffer->name;
        }
    }
    return last;
}

} // namespace kp
