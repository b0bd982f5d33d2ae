#include "paste/choices.h"

#include <algorithm>
#include <map>

namespace kp::paste {

namespace {

using Pieces = std::span<const Piece>;

/// Keeps two versions of one definition out of a program. Those in one listing are overloads, and may both stay.
class Versions {
public:
    /// The first piece with an identity decides which listing's is taken.
    bool admit(const Piece& piece) {
        const std::string identity = piece.identity();
        return identity.empty() || m_listings.emplace(identity, piece.listing).first->second == piece.listing;
    }

private:
    std::map<std::string, int> m_listings;
};

/// Finds what a piece uses. Of several definitions it takes those of the nearest listing, looking up before down.
class Definitions {
public:
    Definitions(const Scan& scan, Pieces pieces) : m_scan(scan), m_pieces(pieces) {
        for (std::size_t at = 0; at < pieces.size(); ++at) {
            for (const std::string_view name : pieces[at].declaration.names)
                m_places[name].push_back(at);
        }
    }

    /// Adds to `isKept` all that the pieces in it use, unless another version of that is there already.
    void complete(std::vector<bool>& isKept) const {
        std::vector<std::size_t> open;
        Versions versions;
        for (std::size_t at = 0; at < isKept.size(); ++at) {
            if (isKept[at]) {
                open.push_back(at);
                versions.admit(m_pieces[at]);
            }
        }
        for (std::size_t next = 0; next < open.size(); ++next) {
            const Piece& user = m_pieces[open[next]];
            for (const Token& token : m_scan.tokens(user.first, user.end)) {
                for (const std::size_t at : nearest(token.text, user)) {
                    const Piece& used = m_pieces[at];
                    if (isKept[at] || used.isMain() || !versions.admit(used))
                        continue;
                    isKept[at] = true;
                    open.push_back(at);
                }
            }
        }
    }

private:
    std::vector<std::size_t> nearest(std::string_view name, const Piece& user) const {
        const auto found = m_places.find(name);
        if (found == m_places.end())
            return {};
        std::vector<std::size_t> places = found->second;
        std::ranges::stable_sort(places, {}, [&](std::size_t at) {
            const int distance = m_pieces[at].listing - user.listing;
            return std::pair(distance > 0, std::abs(distance));
        });
        return places;
    }

    const Scan& m_scan;
    Pieces m_pieces;
    std::map<std::string_view, std::vector<std::size_t>> m_places;
};

bool isWhole(const Scan& scan, const Piece& piece) {
    for (std::size_t at = piece.first; at < piece.end; ++at) {
        if (isOmission(scan, at))
            return false;
    }
    return piece.openBraces == 0;
}

/// The listings whose host code launches the kernel.
std::set<int> launchersOf(const Piece& kernel, const Scan& scan, Pieces pieces) {
    std::set<int> listings;
    for (const Piece& piece : pieces) {
        for (std::size_t at = piece.first; at < piece.end && piece.kind != Piece::Kind::Prose; ++at) {
            if (scan[at] == kernel.name() && scan[at + 1] == "<<<")
                listings.insert(piece.listing);
        }
    }
    return listings;
}

bool hasKernelNamed(const Choice& choice, std::string_view name, Pieces pieces) {
    return std::ranges::any_of(choice.kernels, [&](std::size_t at) { return pieces[at].name() == name; });
}

/// Each main() with the kernels that it uses, or that stand in its listing.
std::vector<Choice> programsAmong(const Scan& scan, Pieces pieces) {
    const Definitions definitions(scan, pieces);
    std::vector<Choice> programs;
    for (std::size_t main = 0; main < pieces.size(); ++main) {
        if (!pieces[main].isMain())
            continue;
        std::vector<bool> isUsed(pieces.size());
        isUsed[main] = true;
        definitions.complete(isUsed);
        Choice program{.main = main};
        for (std::size_t at = 0; at < pieces.size(); ++at) {
            if (pieces[at].isKernel() && (isUsed[at] || pieces[at].listing == pieces[main].listing))
                program.kernels.push_back(at);
        }
        if (!program.kernels.empty())
            programs.push_back(std::move(program));
    }
    return programs;
}

} // namespace

std::vector<Choice> choicesAmong(const Scan& scan, Pieces pieces) {
    std::vector<Choice> choices = programsAmong(scan, pieces);
    const std::size_t programs = choices.size();
    for (std::size_t at = 0; at < pieces.size(); ++at) {
        const Piece& kernel = pieces[at];
        const auto holdsIt = [&](const Choice& choice) { return std::ranges::count(choice.kernels, at) > 0; };
        if (!kernel.isKernel() || std::ranges::any_of(choices, holdsIt))
            continue;
        // Kernels belong together if they stand in one listing, or if one listing launches both.
        const auto belongsTo = [&](const Choice& choice) {
            const Piece& other = pieces[choice.kernels.back()];
            if (other.listing == kernel.listing)
                return true;
            if (hasKernelNamed(choice, kernel.name(), pieces) || choice.main)
                return false;
            const std::set<int> launchers = launchersOf(other, scan, pieces);
            return std::ranges::any_of(launchersOf(kernel, scan, pieces),
                                       [&](int listing) { return launchers.contains(listing); });
        };
        if (choices.size() > programs && belongsTo(choices.back())) {
            choices.back().kernels.push_back(at);
            continue;
        }
        // An answer often gives the kernel alone, for the program of the question.
        Choice version{.kernels = {at}};
        for (const Choice& program : std::span(choices).first(programs)) {
            if (hasKernelNamed(program, kernel.name(), pieces) && (!version.main || *program.main < at))
                version.main = program.main;
        }
        choices.push_back(std::move(version));
    }
    for (Choice& choice : choices)
        choice.isWhole = std::ranges::all_of(choice.kernels, [&](std::size_t at) { return isWhole(scan, pieces[at]); });
    std::ranges::stable_sort(choices, {},
                             [](const Choice& choice) { return std::pair(!choice.isWhole, choice.kernels[0]); });
    return choices;
}

std::vector<bool> piecesKeptFor(const Choice& choice, const Scan& scan, Pieces pieces) {
    std::vector<std::size_t> roots = choice.kernels;
    if (choice.main)
        roots.push_back(*choice.main);
    std::vector<bool> isKept(pieces.size());
    Versions versions;
    for (const std::size_t root : roots)
        versions.admit(pieces[root]);
    for (const std::size_t root : roots) {
        for (std::size_t at = 0; at < pieces.size(); ++at) {
            const Piece& piece = pieces[at];
            if (piece.kind != Piece::Kind::Code || piece.listing != pieces[root].listing ||
                (piece.isMain() && choice.main != at))
                continue;
            if (versions.admit(piece))
                isKept[at] = true;
        }
    }
    for (std::size_t at = 0; at < pieces.size(); ++at) {
        const Piece& piece = pieces[at];
        // An #include, an #if or a namespace is used by no name, so all of them stay.
        const bool isNameless = piece.declaration.kind == Declaration::Kind::Scope ||
                                (piece.declaration.kind == Declaration::Kind::Directive && piece.name().empty());
        if (piece.kind == Piece::Kind::Code && isNameless)
            isKept[at] = true;
    }
    Definitions(scan, pieces).complete(isKept);
    return isKept;
}

} // namespace kp::paste
