#include "host/runtime/buffer_names.h"

#include "platform/format.h"

namespace kp::host {

namespace {

bool isUsersPointer(const HostArray& array) {
    return array.bytes == sizeof(Address) && !array.name.empty() && !array.name.starts_with('_');
}

} // namespace

std::string nameOfAllocation(Context& context, Address pointer, std::string_view thing) {
    const auto& [function, line, thread] = context.call;
    // The text cannot tell which of a line's calls this is.
    if (context.source.callsSeveralTimes(line, function)) {
        if (const HostArray variable = context.host.arrayAt(pointer); isUsersPointer(variable))
            return variable.name;
    }
    std::string written = context.source.allocatedVariable(line, function);
    if (!written.empty() && !written.ends_with(']'))
        return written;
    if (std::string vector = context.source.declaredVector(line); written.empty() && !vector.empty())
        return vector;
    // In a helper, or with a subscript, only the running program knows which pointer is meant.
    const HostArray array = context.host.arrayAt(pointer);
    const std::size_t bracket = written.find('[');
    const bool isElementOfArray = array.start != 0 && bracket != std::string::npos && bracket == written.rfind('[') &&
                                  isIdentifier(std::string_view(written).substr(0, bracket));
    if (isElementOfArray)
        return formatted("{}[{}]", written.substr(0, bracket), (pointer - array.start) / sizeof(Address));
    if (!written.empty())
        return written;
    return isUsersPointer(array) ? array.name : formatted("{} of {}", thing, context.describe(line));
}

} // namespace kp::host
