#pragma once

#include "netdryrun/platform/bird/syntax.hpp"

namespace netdryrun::platform::bird {

/// The statements of a block, after those that it inherits from templates.
class Options {
public:
    explicit Options(const Document& document) : document_(&document) {}

    void add(const std::vector<Statement>& block);
    const std::vector<const Statement*>& statements() const { return statements_; }

    /// The last one that starts with these words, or null.
    const Statement* find(std::string_view opening) const;
    /// The same for a switch, unless it is turned off.
    const Statement* enabled(std::string_view opening) const;
    /// The word after those. Empty if there is none.
    std::string word_after(std::string_view opening) const;
    /// The `import` or the `export` statement that names a filter, or null.
    const Statement* policy(bool is_import) const;

private:
    const Document* document_;
    std::vector<const Statement*> statements_;
};

/// A `protocol` block.
struct Instance {
    const Statement* statement;
    std::string type, name; ///< Without a name of its own it is as BIRD calls it: static1, static2.
    Options options;
    std::map<std::string, Options> channels; ///< "ipv4" and "ipv6".

    std::string table_of(const std::string& channel) const;
};

std::vector<Instance> instances_in(const Document& document);

} // namespace netdryrun::platform::bird
