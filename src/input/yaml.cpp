#include "netdryrun/input/yaml.hpp"

#include "netdryrun/base/text.hpp"
#include "netdryrun/input/yaml_pitfalls.hpp"

#include <boost/locale/encoding_utf.hpp>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <map>
#include <sstream>
#include <unordered_map>

namespace netdryrun::input {
namespace {

Position position_of(const YAML::Mark& mark) {
    return {mark.line + 1, mark.column + 1};
}

class TreeBuilder final : public YAML::EventHandler {
public:
    TreeBuilder(std::string_view text, Problems& problems) : text_(text), problems_(problems) {}

    YamlPtr root() const { return root_ ? root_ : std::make_shared<Yaml>(); }

    void OnDocumentStart(const YAML::Mark& mark) override {
        if (root_)
            problems_.stop_at(
                position_of(mark),
                "a second YAML document, or stray text, starts here; a file holds one document");
    }
    void OnDocumentEnd() override {}

    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        add({make(Yaml::Kind::null, mark)}, anchor);
    }

    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& value) override {
        auto node = make(Yaml::Kind::scalar, mark);
        node->quoted = tag != "?";
        node->text = value;
        node->bytes = value.size();
        if (node->quoted && quote_runs_away(text_, static_cast<std::size_t>(mark.pos)))
            problems_.stop_at(node->position, "this quote is not closed, so it swallows the lines after it");
        if (valid_utf8(value).size() != value.size())
            problems_.add(node->position, "this text is not UTF-8; save the file as UTF-8");
        refuse_custom(tag, mark);
        add({std::move(node)}, anchor);
    }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const auto found = anchors_.find(anchor);
        if (found == anchors_.end())
            problems_.stop_at(position_of(mark), "this alias refers to the value that holds it");
        last_ = position_of(mark);
        count(found->second.node->values - 1, found->second.node->bytes);
        add(found->second, 0);
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value /*style*/) override {
        open(Yaml::Kind::list, mark, tag, anchor);
    }
    void OnSequenceEnd() override { close(); }

    void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value /*style*/) override {
        open(Yaml::Kind::map, mark, tag, anchor);
    }
    void OnMapEnd() override { close(); }

private:
    // A finished value, and its depth with aliases expanded.
    struct Built {
        YamlPtr node;
        std::size_t depth = 1;
    };

    struct Open {
        std::shared_ptr<Yaml> node;
        YAML::anchor_t anchor = 0;
        std::size_t depth = 1;
        YamlPtr key;
        std::vector<YamlPtr> merges;
        std::unordered_map<std::string, int> key_lines;
    };

    std::shared_ptr<Yaml> make(Yaml::Kind kind, const YAML::Mark& mark) {
        auto node = std::make_shared<Yaml>();
        node->kind = kind;
        last_ = node->position = position_of(mark);
        return node;
    }

    void refuse_custom(const std::string& tag, const YAML::Mark& mark) {
        if (tag.size() > 1 && !tag.starts_with("tag:yaml.org,2002:"))
            problems_.add(position_of(mark), "the tag '{}' means nothing here; quote the text", tag);
    }

    void count(std::size_t values, std::size_t aliased_bytes) {
        constexpr std::size_t most_aliased_bytes = std::size_t{64} << 20U;
        if ((values_ += values) > most_values)
            problems_.stop_at(last_, too_many_values());
        if ((aliased_bytes_ += aliased_bytes) > most_aliased_bytes)
            problems_.stop_at(last_, "aliases expand to more than the limit of 64 MiB");
    }

    void open(Yaml::Kind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
        refuse_custom(tag, mark);
        open_.push_back({.node = make(kind, mark), .anchor = anchor});
        if (open_.size() > deepest_nesting)
            problems_.stop_at(last_, nested_too_deep());
    }

    void close() {
        auto done = std::move(open_.back());
        open_.pop_back();
        for (const auto& merged : done.merges)
            for (const auto& entry : merged->entries)
                if (done.key_lines.emplace(entry.key, 0).second)
                    done.node->entries.push_back(entry);
        add({std::move(done.node), done.depth}, done.anchor);
    }

    void add(const Built& built, YAML::anchor_t anchor) {
        count(1, 0);
        if (open_.size() + built.depth > deepest_nesting + 1)
            problems_.stop_at(last_, nested_too_deep());
        if (anchor != 0)
            anchors_[anchor] = built;
        if (open_.empty()) {
            root_ = built.node;
            return;
        }
        auto& parent = open_.back();
        parent.node->values += built.node->values;
        parent.node->bytes += built.node->bytes;
        parent.depth = std::max(parent.depth, built.depth + 1);
        if (parent.node->items.size() == most_list_entries)
            problems_.stop_at(last_, too_many_entries());
        if (parent.node->kind == Yaml::Kind::list)
            parent.node->items.push_back(built.node);
        else if (!parent.key)
            parent.key = built.node;
        else
            add_entry(parent, *std::exchange(parent.key, nullptr), built.node);
    }

    void add_entry(Open& map, const Yaml& key, YamlPtr value) {
        if (key.kind != Yaml::Kind::scalar) {
            problems_.add(key.position, "a key must be plain text");
            return;
        }
        if (const auto [first, is_new] = map.key_lines.emplace(key.text, key.position.line); !is_new) {
            problems_.add(key.position, "the key '{}' is repeated; it is first on line {}", key.text,
                          first->second);
            return;
        }
        if (key.text == "<<" && !key.quoted) {
            map.merges = value->kind == Yaml::Kind::list ? value->items : std::vector{value};
            if (std::ranges::any_of(map.merges, [](auto& merged) { return merged->kind != Yaml::Kind::map; }))
                problems_.add(key.position, "'<<' merges a mapping, or a list of mappings");
            return;
        }
        if (value->kind == Yaml::Kind::null) // yaml-cpp places an empty value at the token after it.
            value = std::make_shared<Yaml>(Yaml{.position = key.position});
        map.node->entries.push_back({key.text, key.position, std::move(value)});
    }

    std::string_view text_;
    Problems& problems_;
    std::vector<Open> open_;
    std::map<YAML::anchor_t, Built> anchors_;
    YamlPtr root_;
    Position last_;
    std::size_t values_ = 0, aliased_bytes_ = 0;
};

} // namespace

const Yaml* Yaml::find(std::string_view key) const {
    const auto entry = std::ranges::find(entries, key, &Entry::key);
    return entry == entries.end() ? nullptr : entry->value.get();
}

std::string decode(std::string_view bytes) {
    std::string text;
    // YAML allows UTF-16, and Windows PowerShell writes it.
    if (const bool little = bytes.starts_with("\xff\xfe"); little || bytes.starts_with("\xfe\xff")) {
        std::u16string units;
        for (std::size_t at = 2; at + 1 < bytes.size(); at += 2)
            units += static_cast<char16_t>(static_cast<unsigned char>(bytes[at + little]) << 8 |
                                           static_cast<unsigned char>(bytes[at + !little]));
        text = boost::locale::conv::utf_to_utf<char>(units);
    } else {
        text = bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0);
    }
    text = replace_all(text, "\r\n", "\n");
    std::ranges::replace(text, '\r', '\n');
    return text;
}

YamlPtr parse_yaml(std::string text, Problems& problems) {
    refuse_oversized(text, problems);
    drop_empty_last_document(text);
    text += '\n';
    std::istringstream stream(text);
    TreeBuilder builder(text, problems);
    try {
        YAML::Parser parser(stream);
        // The second call finds what follows the document. Reading on until the end may never return.
        parser.HandleNextDocument(builder);
        parser.HandleNextDocument(builder);
    } catch (const YAML::Exception& error) {
        const auto position = position_of(error.mark);
        problems.stop_at(position,
                         "this is not valid YAML: " + error.msg + likely_cause(text, position.line));
    }
    return builder.root();
}

} // namespace netdryrun::input
