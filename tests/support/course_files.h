#pragma once

#include "formats/playground_file.h"
#include "formats/toml.h"
#include "platform/resources.h"

namespace kp {

/// `name` is that of a file of samples/course, without its extension.
inline std::string starterOfCourse(const std::string& name) {
    return std::string(resource("samples/course/" + name + ".cu"));
}

/// What tests/course has for it.
struct CourseSolutions {
    struct Wrong {
        std::string source;
        std::string fails;
    };

    explicit CourseSolutions(const std::string& name) {
        const toml::table file = toml::parse_file(KERNELPAD_SOURCE_DIR "/tests/course/" + name + ".toml");
        const auto text = [](const toml::table& table, const char* key) {
            return table[key].value<std::string>().value();
        };
        model = text(file, "solution");
        starterFails = text(file, "starter_fails");
        for (const toml::node& node : *file["wrong"].as_array()) {
            const toml::table& change = *node.as_table();
            const std::string from = text(change, "from");
            wrong.push_back(
                {std::string(model).replace(model.find(from), from.size(), text(change, "to")), text(change, "fails")});
        }
    }

    std::string model;
    std::string starterFails;
    std::vector<Wrong> wrong;
};

/// The exercise's playground with another source, and without its reference.
inline std::string withSourceInCourse(const std::string& name, const std::string& source) {
    kp::Setup setup = parseSetup(splitPlayground(starterOfCourse(name)).setup.value()).setup;
    setup.reference.reset();
    return joinPlayground(source, writeSetup(setup));
}

} // namespace kp
