#include "worker/encoding.h"

#include "worker/fields.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace kp::worker {

namespace {

using Json = nlohmann::json;

template <class T, template <class...> class Template> constexpr bool isA = false;
template <template <class...> class Template, class... Parts> constexpr bool isA<Template<Parts...>, Template> = true;

template <class T>
constexpr bool travelsRaw = std::is_same_v<T, std::string> || std::is_same_v<T, std::vector<std::byte>> ||
                            std::is_same_v<T, std::vector<double>> || std::is_same_v<T, std::vector<CurvePoint>>;

template <class T> constexpr bool isPlain = std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, Dim3>;

template <class T> Json write(const T& value, std::vector<std::byte>& raw) {
    if constexpr (isPlain<T>) {
        return value;
    } else if constexpr (travelsRaw<T>) {
        const auto bytes = std::as_bytes(std::span(value));
        raw.insert(raw.end(), bytes.begin(), bytes.end());
        return value.size();
    } else if constexpr (isA<T, std::optional>) {
        return value ? write(*value, raw) : Json();
    } else if constexpr (isA<T, std::variant>) {
        return Json::array({value.index(), std::visit([&](const auto& held) { return write(held, raw); }, value)});
    } else {
        Json list = Json::array();
        if constexpr (isA<T, std::vector>) {
            for (const auto& item : value)
                list.push_back(write(item, raw));
        } else if constexpr (!std::is_empty_v<T>) {
            std::apply([&](const auto&... fields) { (list.push_back(write(fields, raw)), ...); }, fieldsOf(value));
        }
        return list;
    }
}

template <class Variant, std::size_t... Kinds>
void holdKind(Variant& value, std::size_t kind, std::index_sequence<Kinds...>) {
    ((kind == Kinds ? void(value.template emplace<Kinds>()) : void()), ...);
    if (value.index() != kind)
        throw ProtocolError("a message is of an unknown kind");
}

/// Takes what it needs off the front of `raw`.
template <class T> void read(const Json& json, std::span<const std::byte>& raw, T& value) {
    if constexpr (isPlain<T>) {
        // Converting a fraction that is out of range would be undefined.
        if (!std::is_floating_point_v<T> &&
            (json.is_number_float() || std::ranges::any_of(json, &Json::is_number_float)))
            throw ProtocolError("a message has a fraction where a whole number belongs");
        json.get_to(value);
    } else if constexpr (travelsRaw<T>) {
        std::size_t count = 0;
        read(json, raw, count);
        if (count > raw.size() / sizeof(value[0]))
            throw ProtocolError("a message is shorter than it says");
        value.resize(count);
        const auto bytes = std::as_writable_bytes(std::span(value));
        std::copy_n(raw.begin(), bytes.size(), bytes.begin());
        raw = raw.subspan(bytes.size());
    } else if constexpr (isA<T, std::optional>) {
        if (!json.is_null())
            read(json, raw, value.emplace());
    } else if constexpr (isA<T, std::variant>) {
        std::size_t kind = 0;
        read(json.at(0), raw, kind);
        holdKind(value, kind, std::make_index_sequence<std::variant_size_v<T>>());
        std::visit([&](auto& held) { read(json.at(1), raw, held); }, value);
    } else if constexpr (isA<T, std::vector>) {
        for (const Json& item : json.get_ref<const Json::array_t&>())
            read(item, raw, value.emplace_back());
    } else if constexpr (!std::is_empty_v<T>) {
        const auto members = fieldsOf(value);
        if (json.size() != std::tuple_size_v<decltype(members)>)
            throw ProtocolError("a message has the fields of another build");
        std::size_t at = 0;
        std::apply([&](auto&... fields) { (read(json.at(at++), raw, fields), ...); }, members);
    }
}

/// Passes only what write() makes, within bounds. The parser itself would recurse to any depth.
class ShapeCheck final : public Json::json_sax_t {
public:
    bool null() override { return addValue(); }
    bool boolean(bool) override { return addValue(); }
    bool number_integer(number_integer_t) override { return addValue(); }
    bool number_unsigned(number_unsigned_t) override { return addValue(); }
    bool number_float(number_float_t, const string_t&) override { return addValue(); }
    bool start_array(std::size_t) override { return ++m_depth <= maxDepth && addValue(); }
    bool end_array() override { return m_depth-- > 0; }

    bool string(string_t&) override { return false; }
    bool binary(binary_t&) override { return false; }
    bool start_object(std::size_t) override { return false; }
    bool key(string_t&) override { return false; }
    bool end_object() override { return false; }
    bool parse_error(std::size_t, const std::string&, const Json::exception&) override { return false; }

private:
    /// A type that is nested 100 deep takes three lists for each level.
    static constexpr int maxDepth = 500;
    static constexpr int maxValues = 1 << 25;

    bool addValue() { return ++m_values <= maxValues; }

    int m_depth = 0;
    int m_values = 0;
};

} // namespace

EncodedMessage encode(const Message& message) {
    EncodedMessage encoded;
    encoded.structure = Json::to_msgpack(write(message, encoded.raw));
    return encoded;
}

Message decode(const EncodedMessage& encoded) {
    try {
        if (ShapeCheck check; !Json::sax_parse(encoded.structure, &check, Json::input_format_t::msgpack))
            throw ProtocolError("a message is damaged, too large or nested too deeply");
        const Json json = Json::from_msgpack(encoded.structure);
        std::span<const std::byte> raw = encoded.raw;
        Message message;
        read(json, raw, message);
        return message;
    } catch (const Json::exception& error) {
        throw ProtocolError(std::string("a message is damaged: ") + error.what());
    }
}

} // namespace kp::worker
