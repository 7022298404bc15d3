/* What every built-in system and every preset must do. */
#include "core/engines/rig.h"
#include "core/system/catalogue.h"

START_TEST(is_complete_and_loads_without_a_warning)
{
    Rig rig = rig_open(builtins[_i].name, "");
    const Model *model = rig.system->model;
    ck_assert_msg(model->warnings.count == 0, "%s:%zu: %s", builtins[_i].name,
                  model->warnings.items[0].line, model->warnings.items[0].message);
    ck_assert(*model->title && *model->about && model->presets.count >= 2);
    for (size_t i = 0; i < model->presets.count; i++)
        ck_assert(*model->presets.items[i].description);
    ck_assert_str_eq(
        sim_columns(rig.sim)[sim_find_column(rig.sim, "energy", &(Error){0})].unit.name,
        model->coordinates.count == 0 && !model->engine ? "" : "J");
    rig_close(rig);
}
END_TEST

static void assert_runs_and_draws(const char *name, const char *preset)
{
    Rig rig = rig_open(name, preset);
    ck_assert_msg(!sim_note(rig.sim), "%s %s: %s", name, preset, sim_note(rig.sim)->message);
    Outcome outcome = SIM_REACHED;
    for (int i = 1; i <= 100 && outcome == SIM_REACHED; i++)
        outcome = sim_advance(rig.sim, 0.04 * i, NULL, NULL);
    ck_assert_msg(outcome != SIM_FAILED && sim_time(rig.sim) > 0.5, "%s %s: %s", name, preset,
                  sim_ending(rig.sim)->message);
    double error = fabs(sim_ledger(rig.sim).error);
    ck_assert_msg(error < (sim_degrees(rig.sim) ? 1e-8 : 1e-3), "%s %s: the energy error is %g",
                  name, preset, error);

    Scene scene = {0};
    sim_draw(rig.sim, &scene);
    ck_assert(scene.shapes.count + scene.facets.count >= 3);
    for (size_t i = 0; i < scene.points.count; i++) {
        Point point = scene.points.items[i];
        ck_assert(isfinite(point.x + point.y + point.z));
    }
    scene_destroy(&scene);
    rig_close(rig);
}

START_TEST(runs_with_each_preset)
{
    Rig rig = rig_open(builtins[_i].name, "");
    assert_runs_and_draws(builtins[_i].name, "");
    for (size_t i = 0; i < rig.system->model->presets.count; i++)
        assert_runs_and_draws(builtins[_i].name, rig.system->model->presets.items[i].name);
    rig_close(rig);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, is_complete_and_loads_without_a_warning, 0, (int)builtin_count);
    tcase_add_loop_test(tests, runs_with_each_preset, 0, (int)builtin_count);
}
