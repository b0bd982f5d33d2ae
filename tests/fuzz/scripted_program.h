#pragma once

#include "call_shapes.h"
#include "call_words.h"
#include "model/program.h"
#include "platform/format.h"
#include "platform/system.h"
#include "ptx/module.h"

#include <cstdio>
#include <cstring>

namespace kp {

/// A program's end of the mailbox, as a fuzzer's bytes play it. It mostly keeps to the protocol. But it may also pass
/// any number, give false answers, call out of turn, write over the mailbox, and die at any moment.
class ScriptedProgram {
public:
    using Word = kpad::Word;

    /// With `servesFunctions` it also says at times that it waits for a set-up's next call.
    ScriptedProgram(Choices& choices, const Program& program, bool servesFunctions)
        : m_choices(choices), m_words(choices, textsOf(program)), m_servesFunctions(servesFunctions) {
        // As a real program does, it begins by naming its kernels and variables. Each has the address of its name.
        std::size_t text = 0;
        for (; text < program.kernels.size(); ++text)
            m_opening.push_back({{"addKernel"}, {CallWords::text(text), CallWords::text(text)}});
        for (const Variable& variable : program.variables) {
            m_opening.push_back({{"addVariable"}, {CallWords::text(text), CallWords::text(text), variable.type.size}});
            ++text;
        }
        m_opening.insert(m_opening.end(), {{{"allocate", "", 'm'}, {0, 1, 4096, 1}},
                                           {{"allocate", "", 'm'}, {0, 0, 4096, 1}},
                                           {{"createStream", "", 's'}, {}},
                                           {{"createGraph", "", 'g'}, {}},
                                           {{"cublas", "", 'B', "cublasCreate"}, {CallWords::array(3)}}});
        std::ranges::reverse(m_opening);

        // Faults lie where calls meet, so most calls are of a few kinds that stand close together in the table.
        const std::size_t first = choices.below(std::size(callShapes));
        for (int count = 0; count < 12; ++count)
            m_favourites.push_back(
                std::span(callShapes)[(first + choices.below(count < 9 ? 24 : 256)) % std::size(callShapes)]);
    }

    bool hasEnded() const { return m_hasEnded; }
    void end() { m_hasEnded = true; }

    void start(kpad::Mailbox& mailbox) {
        m_mailbox = &mailbox;
        call(true);
        handOver();
    }

    /// Reads the worker's letter, and posts its own.
    void takeTurn() {
        if (m_hasEnded)
            return;
        if (const kpad::Letter& letter = m_mailbox->letter; letter.message == kpad::Message::Reply)
            takeReply(letter);
        else
            m_requests.push_back(letter);

        // A callback makes calls as a matter of course, and touching managed memory makes one inside any request.
        const bool isInCallback = !m_requests.empty() && m_requests.back().message == kpad::Message::Invoke;
        if (m_requests.empty() || (m_opening.empty() && m_choices.onceIn(isInCallback ? 2 : 32)))
            call(m_requests.empty() || isInCallback);
        else
            answer();
        handOver();
    }

private:
    struct Call {
        CallShape shape;
        std::vector<Word> words;
    };

    static std::vector<std::string> textsOf(const Program& program) {
        std::vector<std::string> texts;
        std::ranges::transform(program.kernels, std::back_inserter(texts), &Kernel::symbol);
        std::ranges::transform(program.variables, std::back_inserter(texts), &Variable::symbol);
        texts.push_back(ptx::nameOfUserFile(0));
        return texts;
    }

    void takeReply(const kpad::Letter& reply) {
        if (m_calls.empty())
            return;
        const Call done = m_calls.back();
        m_calls.pop_back();
        if (done.shape.result == 0 || reply.words[0] != 0)
            return;
        Word result = reply.words[1];
        if (const std::span stored = m_words.memoryAt(done.words.empty() ? 0 : done.words[0], sizeof result);
            done.shape.operation.starts_with("cu") && !stored.empty())
            std::memcpy(&result, stored.data(), sizeof result);
        m_words.remember(done.shape.result, result);
    }

    CallShape nextShape(bool mayCallAnything) {
        if (m_choices.onceIn(mayCallAnything ? 8 : 32))
            return std::span(callShapes)[m_choices.below(std::size(callShapes))];
        if (!mayCallAnything)
            return {"touch", "m", 0, ""};
        if (m_servesFunctions && m_choices.onceIn(4))
            return {"nextFunction", "h"};
        return m_favourites[m_choices.below(m_favourites.size())];
    }

    Call nextCall(bool mayCallAnything) {
        if (!m_opening.empty()) {
            const Call first = m_opening.back();
            m_opening.pop_back();
            return first;
        }
        m_hasEnded = m_choices.areUsedUp();
        Call next{nextShape(mayCallAnything)};
        for (const char letter : next.shape.arguments)
            next.words.push_back(m_words.make(letter));
        return next;
    }

    void call(bool mayCallAnything) {
        const Call& next = m_calls.emplace_back(nextCall(mayCallAnything));
        const bool hasOrigin = !next.shape.function.empty();
        kpad::Letter& letter = m_mailbox->letter;
        letter = {.message = kpad::Message::Call, .frameCount = 1, .thread = 1, .hasClocks = hasOrigin};
        std::ranges::copy(next.shape.function, std::begin(letter.function));
        std::ranges::copy(next.shape.operation, std::begin(letter.operation));
        std::ranges::copy(next.words, std::begin(letter.words));
        letter.frames[0] = m_opening.empty() ? 1 + m_choices.below(16) : 1;
    }

    /// One that is in the arena stands for itself, though its bytes are not kept.
    bool isUsable(Word address, Word bytes) {
        return !m_words.memoryAt(address, bytes).empty() || (address - kpad::arenaStart < 1 << 24 && bytes < 1 << 24);
    }

    std::vector<Word> trueAnswerTo(const kpad::Letter& request) {
        const Word first = request.words[0];
        const Word second = request.words[1];
        const std::span data = std::as_writable_bytes(std::span(m_mailbox->data));
        const auto giveText = [&](std::string_view text) {
            *std::ranges::copy(std::as_bytes(std::span(text)), data.begin()).out = std::byte{0};
            return text.size();
        };
        switch (request.message) {
        case kpad::Message::Check:
            return {static_cast<Word>(isUsable(first, second) ? kpad::Reach::Usable : kpad::Reach::Unmapped), first};
        case kpad::Message::Read: std::ranges::copy(m_words.memoryAt(first, second), data.begin()); return {};
        case kpad::Message::Write:
            std::ranges::copy(data.first(m_words.memoryAt(first, second).size()), m_words.memoryAt(first, 1).begin());
            return {};
        case kpad::Message::ReadText: {
            const std::span text = m_words.memoryAt(first, 64);
            return {giveText({reinterpret_cast<const char*>(text.data()),
                              static_cast<std::size_t>(std::ranges::find(text, std::byte{0}) - text.begin())})};
        }
        case kpad::Message::Gather: gather(second); return {};
        case kpad::Message::Locate:
            giveText("a");
            return {isUsable(first, 1) ? 1 + first / CallWords::arrayBytes % 3 : 0, first & -CallWords::arrayBytes,
                    CallWords::arrayBytes, 0};
        case kpad::Message::Symbolize: return {giveText(formatted("{}:{}\n", ptx::nameOfUserFile(0), first))};
        case kpad::Message::MakeCopy: return {CallWords::array(2)};
        default: return {1};
        }
    }

    void gather(Word count) {
        for (Word number = 0; number < count; ++number) {
            kpad::Piece piece{};
            std::memcpy(&piece, &std::span(m_mailbox->data)[number * sizeof piece], sizeof piece);
            const bool isAddress = piece.bytes >= sizeof(Word);
            const Word word = m_words.make(isAddress ? static_cast<char>(m_choices.among({'m', 'a', 'x'})) : 'n');
            // A call from inside the request may have used the data for something else.
            if (piece.offset < 64)
                std::memcpy(&std::span(m_mailbox->data)[kpad::gatheredAt + piece.offset], &word,
                            std::min<std::size_t>(piece.bytes, sizeof word));
        }
    }

    void answer() {
        const kpad::Letter request = m_requests.back();
        m_requests.pop_back();
        std::vector<Word> words = trueAnswerTo(request);
        if (m_opening.empty() && !words.empty() && m_choices.onceIn(16))
            words[m_choices.below(words.size())] = m_words.wild('h');
        m_mailbox->letter.message = kpad::Message::Answer;
        m_mailbox->letter.frameCount = 0;
        std::ranges::copy(words, std::begin(m_mailbox->letter.words));
    }

    void scribble() {
        const std::span all = std::as_writable_bytes(std::span(m_mailbox, 1));
        const std::size_t place =
            m_choices.among({offsetof(kpad::Mailbox, letter), offsetof(kpad::Mailbox, letter.operation),
                             offsetof(kpad::Mailbox, letter.frames), offsetof(kpad::Mailbox, spins),
                             offsetof(kpad::Mailbox, hasOtherThreads), offsetof(kpad::Mailbox, ofCaller),
                             offsetof(kpad::Mailbox, ofOtherThreads), offsetof(kpad::Mailbox, unsetBits),
                             offsetof(kpad::Mailbox, data)});
        const std::size_t skipped = m_choices.below(32);
        std::ranges::copy(std::as_bytes(std::span(m_choices.bytes(m_choices.below(24)))), &all[place + skipped]);
    }

    void handOver() {
        if (m_opening.empty() && m_choices.onceIn(64))
            m_choices.onceIn(8) ? end() : scribble();
        if (m_hasEnded)
            return;
        if (static const bool showsLetters = !environmentVariable("KERNELPAD_FUZZ_LETTERS").empty(); showsLetters)
            show(m_mailbox->letter);
        // It is always asleep, so that the worker wakes it for each of its turns.
        m_mailbox->isAsleep[kpad::programsTurn] = 1;
        m_mailbox->turn = kpad::workersTurn;
    }

    void show(const kpad::Letter& letter) const {
        std::string text(2 * m_requests.size(), ' ');
        text += letter.message == kpad::Message::Answer ? "  answer" : std::string(std::data(letter.operation), 24);
        std::erase(text, '\0');
        for (const Word word : std::span(letter.words).first(letter.message == kpad::Message::Answer ? 4 : 16))
            text += formatted(" {:x}", word);
        std::fprintf(stderr, "%s %.32s\n", text.c_str(), std::data(letter.function));
    }

    Choices& m_choices;
    CallWords m_words;
    bool m_servesFunctions;
    kpad::Mailbox* m_mailbox = nullptr;
    std::vector<CallShape> m_favourites;
    std::vector<Call> m_opening;          ///< Those still to be made, the next one last.
    std::vector<Call> m_calls;            ///< Those that wait for a reply, the innermost last.
    std::vector<kpad::Letter> m_requests; ///< The same for those that wait for an answer.
    bool m_hasEnded = false;
};

} // namespace kp
