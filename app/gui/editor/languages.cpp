#include "editor/languages.h"

#include "appearance/theme.h"
#include "appearance/widgets.h"
#include "editor/builtins.h"
#include "editor/code_editor.h"
#include "syntax/definitions.h"
#include "syntax/text.h"

#include <Qsci/qsciabstractapis.h>
#include <Qsci/qscilexercpp.h>
#include <Qsci/qscilexerpython.h>

namespace kp::gui {
namespace {

constexpr const char* cudaKeywords =
    "__global__ __device__ __host__ __shared__ __constant__ __managed__ __restrict__ __forceinline__ __noinline__ "
    "__launch_bounds__ __align__ alignas alignof asm auto break case class const const_cast constexpr continue "
    "decltype default delete do else enum explicit extern false for friend goto if inline namespace new noexcept "
    "nullptr operator override private protected public reinterpret_cast return sizeof static static_assert "
    "static_cast struct switch template this true typedef typename union using virtual volatile while";

constexpr const char* cudaTypes =
    "void bool char short int long signed unsigned float double size_t ptrdiff_t int8_t int16_t int32_t int64_t "
    "uint8_t uint16_t uint32_t uint64_t dim3 char2 char3 char4 uchar2 uchar3 uchar4 short2 short3 short4 ushort2 "
    "ushort3 ushort4 int2 int3 int4 uint2 uint3 uint4 float2 float3 float4 double2 double3 double4 __half __half2 "
    "__nv_bfloat16 cudaTextureObject_t cudaError_t cudaEvent_t cudaStream_t";

/// Those that are neither keywords nor types.
const char* cudaBuiltins() {
    static const QByteArray words = [] {
        const QStringList others = QStringList{cudaKeywords, cudaTypes}.join(' ').split(' ');
        QStringList names;
        for (const auto& [name, explanation] : builtIns()) {
            if (!others.contains(qt(name)))
                names += qt(name);
        }
        return names.join(' ').toUtf8();
    }();
    return words.constData();
}

class CudaLexer final : public QsciLexerCPP {
public:
    using QsciLexerCPP::QsciLexerCPP;

    const char* keywords(int set) const override {
        return set == 1 ? cudaKeywords : set == 2 ? cudaBuiltins() : set == 4 ? cudaTypes : nullptr;
    }

    void refreshProperties() override {
        QsciLexerCPP::refreshProperties();
        // The set-up defines macros too, so the lexer cannot know which side of an #if is dead.
        Q_EMIT propertyChanged("lexer.cpp.track.preprocessor", "0");
    }
};

class CudaCompletion final : public QsciAbstractAPIs {
public:
    using QsciAbstractAPIs::QsciAbstractAPIs;

    /// `context` is the word at the caret, after those that it is a member of.
    void updateAutoCompletionList(const QStringList& context, QStringList& list) override {
        const auto& editor = dynamic_cast<const CodeEditor&>(*lexer()->editor());
        const std::string typed = context.value(context.size() - 1).toStdString();
        if (!isIdentifier(typed) || contextAt(editor, editor.caret() - typed.size()) != Context::Code)
            return;
        for (const QString& word : context.size() == 1 ? cudaWords() : QStringList()) {
            if (word.startsWith(context.back()))
                list += word;
        }
        std::size_t caret = editor.caret();
        for (const std::string_view text : editor.texts()) {
            for (const std::string& name : namesStartingWith(text, typed, std::exchange(caret, npos)))
                list += qt(name);
        }
        list.removeDuplicates();
        if (list == QStringList(context.back()))
            list.clear();
    }

    QStringList callTips(const QStringList&, int, QsciScintilla::CallTipsStyle, QList<int>&) override { return {}; }

private:
    static QStringList cudaWords() {
        static const QStringList words = [] {
            QStringList all = QStringList{cudaKeywords, cudaTypes}.join(' ').split(' ');
            for (const auto& [name, explanation] : builtIns())
                all += qt(name);
            return all;
        }();
        return words;
    }
};

/// Scintilla has no lexer for TOML, whose comments, strings and numbers are those of Python.
class TomlLexer final : public QsciLexerPython {
public:
    using QsciLexerPython::QsciLexerPython;

    const char* keywords(int set) const override { return set == 1 ? "true false" : nullptr; }
};

} // namespace

QsciLexer* makeLexer(Language language, QObject* parent) {
    if (language == Language::Toml)
        return new TomlLexer(parent);
    auto* lexer = new CudaLexer(parent);
    new CudaCompletion(lexer);
    return lexer;
}

Context contextAt(const QsciScintilla& editor, std::size_t offset) {
    const auto before = [&](std::size_t bytes) {
        return offset < bytes ? '\n'
                              : static_cast<char>(editor.SendScintilla(QsciScintilla::SCI_GETCHARAT, offset - bytes));
    };
    if (offset == 0)
        return Context::Code;
    switch (editor.SendScintilla(QsciScintilla::SCI_GETSTYLEAT, offset - 1)) {
    case QsciLexerCPP::Comment:
    case QsciLexerCPP::CommentDoc: return before(2) == '*' && before(1) == '/' ? Context::Code : Context::BlockComment;
    case QsciLexerCPP::CommentLine:
    case QsciLexerCPP::CommentLineDoc: return before(1) == '\n' ? Context::Code : Context::LineComment;
    case QsciLexerCPP::DoubleQuotedString:
    case QsciLexerCPP::SingleQuotedString:
    case QsciLexerCPP::UnclosedString: return before(1) == '\n' ? Context::Code : Context::String;
    default: return Context::Code;
    }
}

void styleLexer(QsciLexer& lexer, Language language) {
    const Colours& theme = colours();
    lexer.setDefaultFont(codeFont());
    lexer.setDefaultPaper(theme.base);
    lexer.setDefaultColor(theme.text);
    lexer.setFont(codeFont());
    lexer.setPaper(theme.base);
    lexer.setColor(theme.text);
    const auto paint = [&](const QColor& colour, std::initializer_list<int> styles) {
        for (const int style : styles)
            lexer.setColor(colour, style);
    };
    if (language == Language::Toml) {
        using Style = QsciLexerPython;
        paint(theme.comment, {Style::Comment, Style::CommentBlock});
        paint(theme.number, {Style::Number, Style::Keyword});
        paint(theme.type, {Style::Identifier});
        paint(theme.string, {Style::DoubleQuotedString, Style::SingleQuotedString, Style::UnclosedString,
                             Style::TripleDoubleQuotedString, Style::TripleSingleQuotedString});
        return;
    }
    using Style = QsciLexerCPP;
    paint(theme.comment, {Style::Comment, Style::CommentLine, Style::CommentDoc, Style::CommentLineDoc,
                          Style::CommentDocKeyword, Style::CommentDocKeywordError, Style::PreProcessorComment});
    paint(theme.number, {Style::Number});
    paint(theme.keyword, {Style::Keyword});
    paint(theme.builtin, {Style::KeywordSet2});
    paint(theme.type, {Style::GlobalClass});
    paint(theme.directive, {Style::PreProcessor});
    paint(theme.string,
          {Style::DoubleQuotedString, Style::SingleQuotedString, Style::UnclosedString, Style::RawString});
}

} // namespace kp::gui
