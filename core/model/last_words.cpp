#include "model/last_words.h"

#include "platform/system.h"

#include <cstdio>
#include <mutex>

namespace kp {

namespace {

std::mutex speaking;
std::function<void(const Finding&)> lastWords;

} // namespace

void setLastWords(std::function<void(const Finding&)> tell) {
    const std::lock_guard lock(speaking);
    lastWords = std::move(tell);
}

void endProcessWith(const Finding& finding) {
    const std::lock_guard lock(speaking);
    if (lastWords)
        lastWords(finding);
    else
        std::fprintf(stderr, "Kernelpad ends this process: %s\n", finding.message.c_str());
    exitAtOnce(1);
}

void haltIfProcessIsEnding() { const std::lock_guard lock(speaking); }

} // namespace kp
