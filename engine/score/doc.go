// Package score holds the scores that maps and networks share.
//
// Each model's Evaluate returns them within its own Scores, where the
// [Classification] is nil unless both the model and the rows have labels:
//
//	scores, err := model.Evaluate(ctx, data, nil)
//	if err == nil && scores.Classification != nil {
//		fmt.Println(scores.Accuracy, scores.PerClass["setosa"].Recall)
//	}
//
// Their JSON form is what the command line's eval prints.
package score
