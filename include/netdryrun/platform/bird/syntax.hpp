#pragma once

#include "netdryrun/base/text.hpp"
#include "netdryrun/net/settings.hpp"

#include <functional>

/// BIRD's configuration language. Only BIRD judges whether a text is valid: these take anything.
namespace netdryrun::platform::bird {

struct SourceFile {
    std::string path;  ///< On the node.
    std::string shown; ///< As the user knows it, if it is theirs.
    std::string text;
};
/// Gives the files whose paths on the node match a shell pattern, in order.
using FileFinder = std::function<std::vector<SourceFile>(const std::string& pattern)>;

struct Token {
    enum class Kind { word, number, address, text, sign };
    Kind kind = Kind::sign;
    std::string written;
    std::size_t line = 0;  ///< Its place in `Document::lines`.
    bool is_glued = false; ///< No space comes before it.

    /// Without the quotes of a text, or the apostrophes of a name.
    std::string value() const;
};

/// Tokens up to a semicolon, or up to a block of further statements. The numbers are places among the tokens.
struct Statement {
    std::size_t begin = 0, head_end = 0, end = 0; ///< The end comes after the block, and before a semicolon.
    std::vector<Statement> block;

    bool has_block() const { return end > head_end; }
};

/// A configuration, with its included files in their places.
class Document {
public:
    /// Throws Error if it is past the limit on size.
    Document(const std::string& path, const FileFinder& find);

    std::vector<Token> tokens;
    std::vector<Statement> statements;
    std::vector<net::ConfigLine> lines; ///< Those that have tokens.

    /// As written. Empty past the end.
    std::string_view at(std::size_t token) const {
        return token < tokens.size() ? std::string_view(tokens[token].written) : "";
    }
    /// The value of a word of a statement's head. Empty past its end.
    std::string word(const Statement& statement, std::size_t index) const;
    /// Where the head goes on after these words, if it starts with them.
    std::optional<std::size_t> after(const Statement& statement, std::string_view opening) const;
    /// The tokens on one line, without passwords.
    std::string shown(std::size_t begin, std::size_t end) const;
    /// The line that a statement starts on, with the statement's head for its text.
    net::ConfigLine line_of(const Statement& statement, std::string value = "") const;

    /// Text to put in the place of the tokens from a first up to an end.
    using Edits = std::map<std::size_t, std::pair<std::size_t, std::string>>;
    /// All of it as one file that BIRD can read.
    std::string rewritten(const Edits& edits) const;

private:
    void add_files(const std::string& pattern, const FileFinder& find, int depth);
    void add_file(const SourceFile& file, const FileFinder& find, int depth);
    std::vector<Statement> parse_block(std::size_t& next, int depth) const;
    void describe_lines();
    bool is_secret(std::size_t token) const;

    std::size_t size_ = 0;
};

} // namespace netdryrun::platform::bird
