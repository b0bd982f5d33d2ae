#include "api/result_state.h"
#include "formats/report_json.h"
#include "model/number.h"
#include "model/verdict.h"
#include "platform/format.h"

namespace kernelpad {

struct Finding::State : kp::Finding {};

Finding::Finding(std::shared_ptr<const State> state) : m_state(std::move(state)) {}
std::string Finding::kind() const { return std::string(nameOf(m_state->kind)); }
bool Finding::isError() const { return m_state->severity == kp::Severity::Error; }
std::string Finding::file() const { return m_state->file; }
int Finding::line() const { return m_state->line; }
std::string Finding::message() const { return m_state->message; }
std::string Finding::hint() const { return m_state->hint; }

struct Buffer::State {
    kp::BufferLayout layout;
    std::shared_ptr<kp::LocalEngine> engine;
};

Buffer::Buffer(std::shared_ptr<const State> state) : m_state(std::move(state)) {}
std::string Buffer::name() const { return m_state->layout.name; }
std::string Buffer::type() const { return m_state->layout.type.name; }
std::vector<std::int64_t> Buffer::shape() const { return m_state->layout.shape; }

std::vector<std::byte> Buffer::bytes() const {
    std::vector<std::byte> bytes(m_state->layout.denseBytes());
    withPublicErrors([&] { m_state->engine->buffer({m_state->layout.name}).read(0, bytes); });
    return bytes;
}

std::vector<double> Buffer::numbers() const {
    const kp::Type& type = m_state->layout.type;
    const std::vector<kp::Leaf> leaves = leavesOf(type);
    const std::vector<std::byte> elements = bytes();
    std::vector<double> numbers;
    numbers.reserve(m_state->layout.elements() * leaves.size());
    for (std::size_t at = 0; at < elements.size(); at += type.size) {
        for (const kp::Leaf& leaf : leaves)
            numbers.push_back(loadLeaf(leaf, &elements[at]).real());
    }
    return numbers;
}

Result::Result(std::shared_ptr<const State> state) : m_state(std::move(state)) {}
bool Result::hasErrors() const { return kp::hasErrors(m_state->outcome.report.findings); }
bool Result::passed() const { return verdictOf(m_state->outcome.report).passes(); }
std::string Result::verdict() const { return verdictOf(m_state->outcome.report).headline; }
std::vector<std::string> Result::limits() const { return verdictOf(m_state->outcome.report).limits; }
std::string Result::output() const { return m_state->outcome.report.output; }
std::string Result::json() const { return outcomeJson(m_state->outcome, {}, m_state->repairs); }

std::optional<int> Result::programStatus() const { return m_state->outcome.report.program.status; }

std::map<std::string, std::string> Result::files() const {
    std::map<std::string, std::string> files;
    for (const kp::WrittenFile& file : m_state->outcome.report.program.files)
        files[file.name] = file.bytes;
    return files;
}

std::vector<Finding> Result::findings() const {
    std::vector<Finding> findings;
    findings.reserve(m_state->outcome.report.findings.size());
    for (const kp::Finding& finding : m_state->outcome.report.findings)
        findings.push_back(Finding(std::make_shared<Finding::State>(Finding::State{finding})));
    return findings;
}

std::vector<Buffer> Result::buffers() const {
    std::vector<Buffer> buffers;
    buffers.reserve(m_state->outcome.report.buffers.size());
    for (const kp::BufferResult& buffer : m_state->outcome.report.buffers)
        buffers.push_back(Buffer(std::make_shared<Buffer::State>(Buffer::State{buffer.layout, m_state->engine})));
    return buffers;
}

Buffer Result::buffer(const std::string& name) const {
    for (const Buffer& buffer : buffers()) {
        if (buffer.name() == name)
            return buffer;
    }
    throw Error(kp::formatted("the run left no buffer called {}{}", name, hasErrors() ? "; see its findings" : ""));
}

} // namespace kernelpad
