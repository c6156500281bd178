package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/relit-project/relit/checker/internal/review"
	"github.com/relit-project/relit/checker/internal/update"
)

// reviewFlags holds what relit review adds to a run.
type reviewFlags struct {
	accept   bool
	terminal *review.Terminal
}

func (c *command) reviewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "review [flags] PATH...",
		Short: "Accept or skip each edit of an update, the doubtful ones too",
		Long: "relit review runs the tests under each PATH, and shows each edit that a stale one needs, with the\n" +
			"output around it and the reason for any doubt. It writes those that you accept, as -update would.\n\n" +
			"It exits with 0 if every test then passes, 1 if not, and 2 on bad usage or configuration.",
		Example: "  relit review tests             go through the edits in a terminal\n" +
			"  relit review --accept tests    take them all without asking",
		RunE: func(cmd *cobra.Command, paths []string) error { return c.runReview(cmd.Context(), paths) },
	}
	cmd.Flags().BoolVar(&c.review.accept, "accept", false, "take every edit without asking")
	c.defineSuiteFlags(cmd.Flags())
	c.defineRunFlags(cmd.Flags())
	cmd.Flags().Lookup("update").Hidden = true
	return cmd
}

func (c *command) runReview(ctx context.Context, paths []string) (err error) {
	c.update = true
	if !c.review.accept && len(paths) > 0 {
		c.review.terminal, err = review.Open(c.call, c.out())
		if err != nil {
			return err
		}
	}
	return c.run(ctx, paths)
}

func (c *command) updateOptions() update.Options {
	options := update.Options{Accept: c.review.accept, ReviewCommand: c.commandFor([]string{"review"})}
	if c.review.terminal != nil {
		options.Reviewer = c.review.terminal
	}
	if c.dryRun {
		options.Patch = c.call.Stdout
	}
	return options
}
