/* The price of the two innermost loops, which sweep the tiles over a block. */
#include "blas/gemm/bill.h"

/* With the FMA units this busy they are the bottleneck, whatever takes the last cycles. */
static const double saturated = 0.9;

static const double few_tiles = 64;

static double flops_of(const struct pm_gemm_bill *bill, struct pm_gemm_region region)
{
    const struct pm_gemm_loops *loops = bill->loops;
    return 2 * loops->model->parts * loops->model->parts * region.rows * region.columns *
           region.tiles * loops->depth * loops->step_share * loops->equal_threads * bill->times;
}

static struct pm_cost cost_of(const struct pm_gemm_bill *bill, const struct pm_demand *demand)
{
    const struct pm_gemm_model *model = bill->loops->model;
    const struct pm_team *team = &model->team;
    struct pm_cost cost = pm_cost_of(team, demand);
    double flops = 2 * demand->fmas * model->vector_bytes / model->real_bytes;
    if (cost.bottleneck.limit == PM_LIMIT_LOAD_STORE &&
        flops * team->threads_per_core * team->cores >=
            saturated * cost.seconds * pm_team_peak_flops_per_s(team, model->real_bytes))
        cost.bottleneck.limit = PM_LIMIT_FLOATING_POINT;
    cost.seconds =
        pm_max(cost.seconds * bill->loops->pace, pm_min(cost.seconds, cost.data_seconds));
    return cost;
}

/* A `share` of the tiles that ask `demand` and cost `usual` are also the first to use their part of
 * an operand in place, and wait for it however fast the others are. Both become those tiles'. */
static bool price_first_uses(struct pm_gemm_bill bill, const struct pm_gemm_supply *supply,
                             struct pm_gemm_region whole, enum pm_gemm_role operand, double share,
                             struct pm_demand *demand, struct pm_cost *usual)
{
    struct pm_gemm_crossing further;
    if (share <= 0 || !pm_gemm_supply_further(supply, operand, &further))
        return false;
    bill.times *= share;
    pm_gemm_count_traffic(&bill, demand, -1);
    pm_gemm_demand_first_use(bill.loops, supply, whole, operand, &further, demand);
    pm_gemm_count_traffic(&bill, demand, 1);
    struct pm_cost cost = cost_of(&bill, demand);
    pm_gemm_blame(&bill, cost.seconds, cost.bottleneck);
    pm_gemm_blame(&bill, -usual->seconds, usual->bottleneck);
    pm_gemm_charge(&bill, operand == PM_GEMM_A ? PM_GEMM_FETCH_A : PM_GEMM_FETCH_B,
                   cost.seconds - usual->seconds, cost.bottleneck);
    *usual = cost;
    return true;
}

static void price_whole(const struct pm_gemm_bill *bill, const struct pm_gemm_supply *supply,
                        struct pm_gemm_region whole, double first_a, double first_b)
{
    const struct pm_gemm_loops *loops = bill->loops;
    struct pm_demand demand = {};
    pm_gemm_demand_steps(loops, supply, whole, &demand);
    struct pm_cost steps = cost_of(bill, &demand);
    pm_gemm_demand_update(loops, supply, whole, &demand);
    struct pm_cost both = cost_of(bill, &demand);
    steps.seconds = pm_min(steps.seconds, both.seconds); /* so that the two phases sum to both */
    pm_gemm_count_traffic(bill, &demand, 1);
    pm_gemm_blame(bill, both.seconds, both.bottleneck);
    pm_gemm_charge(bill, PM_GEMM_KERNEL, steps.seconds, steps.bottleneck)->flops +=
        flops_of(bill, whole);
    pm_gemm_charge(bill, PM_GEMM_UPDATE, both.seconds - steps.seconds, both.bottleneck);
    if (first_a > 0) {
        struct pm_demand with_a = demand;
        struct pm_cost cost = both;
        if (price_first_uses(*bill, supply, whole, PM_GEMM_A, first_a, &with_a, &cost)) {
            price_first_uses(*bill, supply, whole, PM_GEMM_B, first_a * first_b, &with_a, &cost);
            first_b *= 1 - first_a;
        }
    }
    price_first_uses(*bill, supply, whole, PM_GEMM_B, first_b, &demand, &both);
}

/* `first_tiles` of an edge are the first to use their part of `operand`. */
static void price_edge(const struct pm_gemm_bill *bill, const struct pm_gemm_supply *supply,
                       struct pm_gemm_region edge, enum pm_gemm_role operand, double first_tiles)
{
    if (edge.rows * edge.columns <= 0)
        return;
    struct pm_demand demand = {};
    struct pm_gemm_crossing further;
    pm_gemm_demand_steps(bill->loops, supply, edge, &demand);
    pm_gemm_demand_update(bill->loops, supply, edge, &demand);
    if (first_tiles > 0 && pm_gemm_supply_further(supply, operand, &further))
        pm_gemm_demand_first_use(bill->loops, supply,
                                 (struct pm_gemm_region){ edge.rows, edge.columns, first_tiles },
                                 operand, &further, &demand);
    pm_gemm_charge_demand(bill, PM_GEMM_EDGES, &demand)->flops += flops_of(bill, edge);
}

static void price_openblas_tiles(const struct pm_gemm_bill *bill,
                                 const struct pm_gemm_supply *supply)
{
    const struct pm_gemm_plan *plan = bill->loops->plan;
    struct pm_gemm_regions regions;
    pm_gemm_openblas_regions(bill->loops, &regions);
    for (unsigned i = 0; i < regions.count; i++) {
        struct pm_gemm_region region = regions.items[i];
        if (region.rows == (double)plan->mr && region.columns == (double)plan->nr)
            price_whole(bill, supply, region, 0, 0);
        else
            price_edge(bill, supply, region, PM_GEMM_NONE, 0);
    }
}

void pm_gemm_price_tiles(const struct pm_gemm_bill *bill)
{
    const struct pm_gemm_loops *loops = bill->loops;
    struct pm_gemm_supply supply;
    pm_gemm_supply_of(loops, &supply);
    if (loops->model->openblas) {
        price_openblas_tiles(bill, &supply);
        return;
    }
    double down = (double)(int64_t)(loops->rows / loops->mr), low = loops->rows - down * loops->mr;
    double across = (double)(int64_t)(loops->columns / loops->nr);
    double narrow = loops->columns - across * loops->nr;
    /* In a row of tiles, so many are the first to use A; in a column, to use B. */
    double first_a = loops->plan->pack_a ? 0 : pm_min(loops->jc_trips, across),
           first_b = !loops->plan->pack_b;
    price_whole(bill, &supply, (struct pm_gemm_region){ loops->mr, loops->nr, down * across },
                first_a / across, first_b / down);
    /* The corner joins the lower edge, unless it is one tile of few. */
    bool apart = down * across < few_tiles;
    price_edge(bill, &supply,
               (struct pm_gemm_region){ low, loops->nr, across + (apart ? 0 : narrow / loops->nr) },
               PM_GEMM_A, first_a);
    price_edge(bill, &supply, (struct pm_gemm_region){ loops->mr, narrow, down }, PM_GEMM_B,
               first_b);
    if (apart)
        price_edge(bill, &supply, (struct pm_gemm_region){ low, narrow, 1 }, PM_GEMM_NONE, 0);
}
