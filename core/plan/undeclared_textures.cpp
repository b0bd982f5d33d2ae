#include "plan/undeclared_textures.h"

#include "model/type.h"
#include "platform/format.h"
#include "syntax/outline.h"

#include <algorithm>

namespace kp {

namespace {

bool isUndeclared(std::string_view name, std::span<const Token> tokens) {
    bool isFetched = false;
    for (std::size_t at = 2; at < tokens.size(); ++at) {
        if (tokens[at].text != name)
            continue;
        const Token& before = tokens[at - 1];
        if (before.kind == Token::Kind::Name || before.text == ">" || before.text == "&")
            return false;
        isFetched |= before.text == "(" && tokens[at - 2].text.starts_with("tex");
    }
    return isFetched && std::ranges::none_of(outlineOf(tokens), [&](const Declaration& declaration) {
               return std::ranges::count(declaration.names, name) > 0;
           });
}

} // namespace

std::vector<NamedExpr> undeclaredTextures(std::string_view source, const Setup& setup) {
    std::vector<NamedExpr> found;
    const std::vector<Token> tokens = lex(setup.textures.empty() ? "" : source);
    for (const TextureSpec& texture : setup.textures) {
        if (!isUndeclared(texture.name, tokens))
            continue;
        const BufferSpec* buffer = findNamed(setup.buffers, texture.buffer);
        const std::string texel = buffer && builtinType(buffer->type) ? buffer->type : "float";
        found.push_back({texture.name, formatted("texture<{}, {}>", texel, texture.dims == "2" ? 2 : 1)});
    }
    return found;
}

} // namespace kp
