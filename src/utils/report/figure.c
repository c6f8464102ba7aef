#include "utils/report/figure.h"

#include "os/clock.h"
#include "utils/report/room.h"

#include <math.h>

const char *const figure_status_words[] = {"complete", "estimated", "partial", "absent"};

struct node_reading {
    uint32_t node;
    int rank;
    double ns, sum, self;
};

static void note_report(struct cell *cell, const struct total *total)
{
    const bool is_first = cell->reported++ == 0;

    if (is_first || total->min < cell->visit_min)
        cell->visit_min = total->min;
    if (is_first || total->max > cell->visit_max)
        cell->visit_max = total->max;
    if (is_first || total->share < cell->share)
        cell->share = total->share;
}

static void add_to_sum(struct cell *cell, long double sum, long double self, int rank)
{
    const bool is_first = cell->count++ == 0;

    cell->sum += sum;
    cell->self += self;
    if (is_first || sum < cell->min) {
        cell->min = sum;
        cell->min_rank = rank;
    }
    if (is_first || sum > cell->max) {
        cell->max = sum;
        cell->max_rank = rank;
    }
}

void cell_add(struct cell *cell, const struct total *total, int rank)
{
    note_report(cell, total);
    add_to_sum(cell, total->sum, total->self, rank);
}

void cell_add_for_node(struct cell *cell, const struct total *total, int rank, size_t node,
                       long double ns)
{
    const struct node_reading reading = {(uint32_t)node, rank, (double)ns, (double)total->sum,
                                         (double)total->self};
    struct node_reading *last =
        cell->node_reading_count ? &cell->node_readings[cell->node_reading_count - 1] : NULL;

    note_report(cell, total);
    if (!last || last->node != node)
        *APPEND(cell->node_readings, cell->node_reading_count) = reading;
    else if (reading.ns > last->ns)
        *last = reading;
}

static int by_node_then_longest(const void *one, const void *other)
{
    const struct node_reading *first = one;
    const struct node_reading *second = other;

    return first->node != second->node ? (first->node > second->node) - (first->node < second->node)
                                       : (first->ns < second->ns) - (first->ns > second->ns);
}

void cell_finish(struct cell *cell)
{
    struct node_reading *readings = cell->node_readings;

    if (!readings)
        return;
    qsort(readings, cell->node_reading_count, sizeof *readings, by_node_then_longest);
    for (size_t i = 0; i < cell->node_reading_count; i++)
        if (i == 0 || readings[i].node != readings[i - 1].node)
            add_to_sum(cell, readings[i].sum, readings[i].self, readings[i].rank);
    free(readings);
    cell->node_readings = NULL;
}

static struct figure figure_of_cell(const struct summary *summary, const struct row *row,
                                    size_t index)
{
    const struct quantity *quantity = &summary->quantities[index];
    const struct cell *cell = index < row->cell_count ? &row->cells[index] : NULL;

    if (!cell || cell->count == 0)
        return (struct figure){FIGURE_ABSENT, 0, NAN, NAN, NAN, NAN, NAN, NAN, -1, -1, NAN, NAN};

    const long double unit = quantity->kind == QUANTITY_TIME ? NS_PER_SECOND : 1;
    const long double mean = cell->sum / (long double)cell->count / unit;
    const size_t expected = quantity->scope == SCOPE_THREAD ? row->counting_threads : row->ranks;

    return (struct figure){.status = cell->reported < expected ? FIGURE_PARTIAL
                                     : cell->share < 1         ? FIGURE_ESTIMATED
                                                               : FIGURE_COMPLETE,
                           .share = cell->share,
                           .total = quantity->is_level ? mean : cell->sum / unit,
                           .self = cell->self / unit,
                           .self_mean = cell->self / (long double)cell->count / unit,
                           .min = cell->min / unit,
                           .mean = mean,
                           .max = cell->max / unit,
                           .min_rank = cell->min_rank,
                           .max_rank = cell->max_rank,
                           .visit_min = cell->visit_min / unit,
                           .visit_max = cell->visit_max / unit};
}

struct figure figure_of(const struct summary *summary, const struct row *row, size_t index)
{
    const struct formula *formula = summary->quantities[index].formula;
    struct figure figure = figure_of_cell(summary, row, index);

    if (!formula)
        return figure;

    double terms[VARIABLE_COUNT + summary->quantity_count];
    double value;

    terms[VARIABLE_TIME] = (double)figure_of_cell(summary, row, TIME_INDEX).max;
    terms[VARIABLE_VISITS] = (double)row->visits;
    terms[VARIABLE_LINE_SIZE] = summary->line_size > 0 ? (double)summary->line_size : NAN;
    figure.status = FIGURE_COMPLETE;
    figure.share = 1;
    for (const struct formula_step *step = formula->steps;
         step < formula->steps + formula->step_count; step++) {
        if (step->op != OP_TERM || step->term < VARIABLE_COUNT)
            continue;

        const struct figure term = figure_of_cell(summary, row, step->term - VARIABLE_COUNT);

        terms[step->term] = (double)term.total;
        figure.status = term.status > figure.status ? term.status : figure.status;
        figure.share = fmin(figure.share, term.share);
    }
    /* A ratio of sums over different threads would mean nothing. */
    if (figure.status >= FIGURE_PARTIAL || !formula_evaluate_real(formula, terms, &value) ||
        !isfinite(value)) {
        figure.status = FIGURE_ABSENT;
        value = NAN;
    }
    figure.total = value;
    return figure;
}

bool quantity_is_shown(const struct summary *summary, size_t quantity)
{
    if (summary->quantities[quantity].kind != QUANTITY_METRIC)
        return true;
    FOR_EACH_ROW (row, summary)
        if (figure_of(summary, row, quantity).status != FIGURE_ABSENT)
            return true;
    return false;
}
