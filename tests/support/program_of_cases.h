#pragma once

#include "platform/format.h"
#include "support/playground_run.h"

#include <algorithm>

namespace kp {

/// One program that does what its first argument chooses, since each build takes seconds and is then cached.
class ProgramOfCases {
public:
    /// Each body is one line of main(), where `n` is 1 and `argv[2]` onwards are the further arguments.
    ProgramOfCases(std::string_view before, const std::vector<std::string>& bodies)
        : m_source(
              formatted("{}\nint main(int, char** argv) {{ volatile int n = 1; switch (atoi(argv[1])) {{\n", before)),
          m_firstLine(1 + static_cast<int>(std::ranges::count(m_source, '\n'))) {
        for (std::size_t number = 0; number < bodies.size(); ++number)
            m_source += formatted("case {}: {{ {} }} break;\n", number, bodies[number]);
        m_source += "} }\n";
    }

    int lineOf(int number) const { return m_firstLine + number; }

    PlaygroundRun run(int number, const Target& target = {},
                      const std::function<void(RunRequest&)>& adjust = {}) const {
        return PlaygroundRun(playground(m_source, "program = true"), target, [&](RunRequest& request) {
            request.setup.arguments = {std::to_string(number)};
            if (adjust)
                adjust(request);
        });
    }

private:
    std::string m_source;
    int m_firstLine;
};

template <class Case, std::size_t Count> std::vector<std::string> bodiesOf(const Case (&cases)[Count]) {
    std::vector<std::string> bodies;
    for (const Case& each : cases)
        bodies.emplace_back(each.body);
    return bodies;
}

} // namespace kp
