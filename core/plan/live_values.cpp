#include "plan/live_values.h"

#include "syntax/lexer.h"

#include <algorithm>
#include <cmath>

namespace kp {

namespace {

constexpr std::size_t mostSuggestedSliders = 4;

/// Collects the values that some expressions use, directly or through others.
class UsedValues {
public:
    explicit UsedValues(const Setup& setup) : m_setup(setup) {}

    void add(const Expr& text) {
        for (const Token& token : lex(text)) {
            if (const NamedExpr* value = findNamed(m_setup.values, token.text);
                value && names.insert(value->name).second)
                add(value->value);
        }
    }
    void add(const NamedExpr& named) { add(named.value); }
    void add(const ValueSpec& value) { add(value.expression, value.fields); }
    void add(const TextureSpec& texture) { add(texture.dims); }
    void add(const BufferSpec& buffer) {
        add(buffer.shape, buffer.pitch, buffer.init, buffer.expect, buffer.expectWhere, buffer.tolerance);
        if (buffer.data)
            add(*buffer.data);
    }
    void add(const LaunchSpec& launch) {
        add(launch.grid, launch.block, launch.shared, launch.args, launch.repeat, launch.nested);
    }
    template <class T> void add(const std::vector<T>& items) {
        for (const T& item : items)
            add(item);
    }
    void add(const auto& first, const auto& second, const auto&... rest) {
        add(first);
        add(second, rest...);
    }

    std::set<std::string> names;

private:
    const Setup& m_setup;
};

bool isWrittenAsInteger(const Expr& text) { return text.find_first_not_of("-0123456789") == std::string::npos; }

} // namespace

std::set<std::string> liveValuesOf(const Setup& setup) {
    UsedValues fixed(setup);
    fixed.add(setup.defines, setup.buffers, setup.textures, setup.timeout);
    for (const LaunchSpec& launch : setup.launches) {
        if (launch.phase == Phase::Before)
            fixed.add(launch);
    }
    if (setup.reference)
        fixed.add(*setup.reference);
    std::set<std::string> live;
    for (const NamedExpr& value : setup.values) {
        if (!fixed.names.contains(value.name))
            live.insert(value.name);
    }
    return live;
}

bool differsOnlyInLiveValues(const Setup& running, const Setup& edited) {
    if (running.values.size() != edited.values.size())
        return false;
    const std::set<std::string> live = liveValuesOf(running);
    Setup followed = running;
    followed.sliders = edited.sliders;
    followed.comments = edited.comments;
    for (std::size_t place = 0; place < edited.values.size(); ++place) {
        if (live.contains(followed.values[place].name))
            followed.values[place].value = edited.values[place].value;
    }
    return followed == edited;
}

std::vector<Slider> slidersOf(const Setup& setup, const SetupCheck& check) {
    std::vector<Slider> sliders;
    for (const SliderSpec& spec : setup.sliders) {
        const auto value = check.numberAt("values." + spec.name);
        const auto low = check.numberAt("sliders." + spec.name + ".0");
        const auto high = check.numberAt("sliders." + spec.name + ".1");
        if (!value || !low || !high || *low >= *high)
            continue;
        const bool isInteger =
            isWrittenAsInteger(findNamed(setup.values, spec.name)->value) && *low == std::trunc(*low) &&
            *high == std::trunc(*high) &&
            std::ranges::none_of(spec.range, [](const Expr& end) { return end.find('.') != std::string::npos; });
        sliders.push_back({spec.name, *value, *low, *high, isInteger, true});
    }
    if (!setup.sliders.empty() || setup.loop.watch.empty())
        return sliders;

    UsedValues given(setup);
    for (const LaunchSpec* launch : kernelLaunches(setup))
        given.add(launch->args);
    const std::set<std::string> live = liveValuesOf(setup);
    for (const auto& [name, text] : setup.values) {
        const auto value = check.numberAt("values." + name);
        if (!value || !live.contains(name) || !given.names.contains(name) || sliders.size() == mostSuggestedSliders)
            continue;
        const double far = *value == 0 ? 1 : 2 * *value;
        sliders.push_back({name, *value, std::min(far, 0.0), std::max(far, 0.0), isWrittenAsInteger(text)});
    }
    return sliders;
}

} // namespace kp
