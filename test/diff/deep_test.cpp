#include "netdryrun/diff/outage.hpp"
#include "netdryrun/diff/spread.hpp"

#include <boost/test/unit_test.hpp>

using namespace netdryrun;

namespace {

/// `up` and `peer` have sessions with `edge`, which has one with `core` in its own AS.
struct OfferingLab {
    OfferingLab() {
        for (const auto* neighbor : {"up", "peer"})
            for (auto* side : {&before, &after})
                side->insert({{{neighbor, "edge"}, &inbound}, {{"edge", neighbor}, &outbound}});
        for (auto* side : {&before, &after})
            side->insert({{{"edge", "core"}, &internal}, {{"core", "edge"}, &internal}});
        offer.before.sent = offer.after.sent = {{bogon, "up", "edge"}};
    }

    void hand_over(diff::Spread& spread, const char* from, const char* to) const {
        spread.sent.insert({bogon, from, to});
        spread.accepted.insert({bogon, from, to});
    }

    std::string admissions(const diff::Offer& judged) const {
        Strings found;
        for (const auto& [admission, admitted] :
             diff::AdmissionReview(before, after, healthy).of(judged, {offer}))
            found.push_back(admission.node + (admission.to.empty() ? " accepts" : " tells " + admission.to));
        return join(found);
    }

    net::Prefix bogon = net::Prefix::parse("10.0.0.0/8").value();
    net::Session inbound{.neighbor = "192.0.2.1", .remote_as = 2, .local_as = 1};
    net::Session outbound{.remote_as = 1, .local_as = 2}, internal{.remote_as = 1, .local_as = 1};
    diff::Exchanges before, after;
    diff::Routers healthy;
    diff::Offer offer{"up", {{"bogon", bogon}}};
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(deep_differences, OfferingLab)

BOOST_AUTO_TEST_CASE(a_route_is_blamed_on_the_router_that_first_lets_it_through) {
    BOOST_TEST(admissions(offer) == "");
    hand_over(offer.after, "up", "edge");
    hand_over(offer.after, "edge", "core");
    offer.after.sent.insert({bogon, "edge", "peer"}); // The peer refuses it.
    BOOST_TEST(admissions(offer) == "edge accepts");
    hand_over(offer.before, "up", "edge");
    BOOST_TEST(admissions(offer) == "edge tells core, edge tells peer");
    std::swap(offer.before, offer.after);
    BOOST_TEST(admissions(offer) == "");
}

BOOST_AUTO_TEST_CASE(a_route_that_after_has_anyway_is_left_to_the_usual_comparison) {
    hand_over(offer.after, "up", "edge");
    healthy["edge"].vrfs["default"][bogon].paths = {{.from = "192.0.2.1"}};
    BOOST_TEST(admissions(offer) == "");
}

BOOST_AUTO_TEST_CASE(a_new_session_is_held_to_the_most_lenient_old_one) {
    after.insert({{"newcomer", "edge"}, &inbound});
    diff::Offer first{"newcomer", offer.routes};
    hand_over(first.after, "newcomer", "edge");
    BOOST_TEST(admissions(first) == "edge accepts");
    hand_over(offer.before, "up", "edge");
    BOOST_TEST(admissions(first) == "");
}

BOOST_AUTO_TEST_CASE(a_stricter_filter_counts_only_if_it_drops_large_networks_and_keeps_small_ones) {
    const diff::Handover large{net::Prefix::parse("45.78.0.0/16").value(), "up", "edge"},
        small{net::Prefix::parse("45.79.1.0/24").value(), "up", "edge"};
    offer.routes = {{"stranger", large.prefix, "", {}, true}, {"stranger", small.prefix, "", {}, true}};
    offer.before.accepted = {large, small};
    const auto refusers = [&](std::set<diff::Handover> accepted) {
        offer.after.accepted = std::move(accepted);
        return diff::AdmissionReview(before, after, healthy).refusals_of(offer).size();
    };
    BOOST_TEST(refusers({small}) == 1U);
    BOOST_TEST(refusers({large}) == 0U);
    BOOST_TEST(refusers({}) == 0U);
}

BOOST_AUTO_TEST_CASE(only_a_worse_loss_is_a_difference) {
    using Way = diff::Outage::Loss::Way;
    const diff::Reach reach{"h1", bogon};
    const auto change = [&](std::optional<Way> was, Way is) {
        diff::Outage old_outage, new_outage;
        if (was)
            old_outage.losses[reach] = {*was};
        new_outage.losses[reach] = {is};
        const auto found = diff::OutageReview::compare("r1", "with r1 down", old_outage, new_outage);
        return found.empty() ? "" : diff::Group{found}.summary();
    };
    BOOST_TEST(change({}, Way::lost) == "if r1 fails, traffic to 10.0.0.0/8 is lost from h1");
    BOOST_TEST(change(Way::lost, Way::looping) == "if r1 fails, traffic to 10.0.0.0/8 is looping from h1");
    BOOST_TEST(change(Way::lost, Way::lost) == "");
    BOOST_TEST(change(Way::lost, Way::limited) == "");
}

BOOST_AUTO_TEST_CASE(a_flood_is_over_a_limit_that_has_grown_tenfold) {
    BOOST_TEST(diff::flood_size(20) == 1001U);
    BOOST_TEST(diff::flood_size(500) == 5001U);
    BOOST_TEST(diff::flood_size(900'000) == 10'001U);
}

BOOST_AUTO_TEST_SUITE_END()
