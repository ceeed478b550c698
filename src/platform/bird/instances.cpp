#include "netdryrun/platform/bird/instances.hpp"

namespace netdryrun::platform::bird {

void Options::add(const std::vector<Statement>& block) {
    for (const auto& statement : block)
        statements_.push_back(&statement);
}

const Statement* Options::find(std::string_view opening) const {
    const auto found = std::find_if(statements_.rbegin(), statements_.rend(), [&](const Statement* each) {
        return document_->after(*each, opening).has_value();
    });
    return found == statements_.rend() ? nullptr : *found;
}

const Statement* Options::enabled(std::string_view opening) const {
    return is_one_of(word_after(opening), {"off", "no", "0"}) ? nullptr : find(opening);
}

std::string Options::word_after(std::string_view opening) const {
    const auto* statement = find(opening);
    return statement ? document_->word(*statement, words(opening).size()) : "";
}

const Statement* Options::policy(bool is_import) const {
    const auto found = std::find_if(statements_.rbegin(), statements_.rend(), [&](const Statement* each) {
        return document_->word(*each, 0) == (is_import ? "import" : "export") &&
               is_one_of(document_->word(*each, 1), {"all", "none", "filter", "where"});
    });
    return found == statements_.rend() ? nullptr : *found;
}

std::string Instance::table_of(const std::string& channel) const {
    const auto table = channels.at(channel).word_after("table");
    return !table.empty() ? table : channel == "ipv6" ? "master6" : "master4";
}

// protocol ospf v3 NAME from TEMPLATE { ... }
std::vector<Instance> instances_in(const Document& document) {
    std::vector<Instance> instances;
    std::map<std::string, Instance> parents;
    std::map<std::string, int> unnamed;
    for (const auto& statement : document.statements) {
        const auto keyword = document.word(statement, 0), type = document.word(statement, 1);
        if (!is_one_of(keyword, {"protocol", "template"}) || !statement.has_block())
            continue;
        std::size_t next = is_one_of(document.word(statement, 2), {"v2", "v3", "ng"}) ? 3 : 2;
        auto name = document.word(statement, next);
        if (name.empty() || name == "from")
            name = type + std::to_string(++unnamed[type]);
        else
            ++next;
        const auto parent = parents.find(document.word(statement, next + 1));
        auto instance = parent == parents.end() ? Instance{.options = Options(document)} : parent->second;
        std::tie(instance.statement, instance.type, instance.name) = std::tuple(&statement, type, name);
        instance.options.add(statement.block);
        for (const auto& option : statement.block)
            if (const auto channel = document.word(option, 0);
                is_one_of(channel, {"ipv4", "ipv6"}) && document.word(option, 1).empty())
                instance.channels.try_emplace(channel, document).first->second.add(option.block);
        if (type == "ospf" && instance.channels.empty())
            instance.channels.try_emplace(document.word(statement, 2) == "v3" ? "ipv6" : "ipv4", document);
        parents.insert_or_assign(name, instance);
        if (keyword == "protocol")
            instances.push_back(std::move(instance));
    }
    return instances;
}

} // namespace netdryrun::platform::bird
