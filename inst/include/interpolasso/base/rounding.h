// Constants that set accuracy: what counts as 0, as equal, or as rounding error. Changing one can
// change an answer, so run the audits (tools/stress) afterwards. Those that set only speed are in
// tuning.h.
#ifndef INTERPOLASSO_BASE_ROUNDING_H_
#define INTERPOLASSO_BASE_ROUNDING_H_

#include "interpolasso/base/types.h"

namespace interpolasso::rounding {

// ---- Linear algebra ----

// A sum of squares this small has lost digits to underflow. Data within the limits of scale are far
// above it.
inline constexpr double kUnderflowingSquare = 1e-280;
// Beside the largest entry of an arrow matrix, an entry or a gap this small is rounding error.
inline constexpr double kNegligibleInArrow = 2 * kEpsilon;
// The error with which the secular function is summed, relative to its terms.
inline constexpr double kSecularError = 4 * kEpsilon;
// Enough for bisection alone to reach a root that is very near its pole.
inline constexpr int kMostSecularSteps = 400;
// Rounding can leave a Gram matrix's eigenvalue a little below 0, so all are first raised by this.
inline constexpr double kLeastEigenvalueShift = 1e-10;
// Bisections for a largest eigenvalue, which then holds to a hundredth.
inline constexpr int kEigenvalueHalvings = 8;
// Steps of the power method and of inverse iteration. Both estimates need only the right size.
inline constexpr int kPowerSteps = 4, kInverseIterations = 2;

// ---- Designs and their rank ----

// A mean of up to this many standard deviations adds little to a column's rounding errors.
inline constexpr double kOrdinaryMean = 10;

// The error of fitted values, as a share of their terms before these cancel.
inline constexpr double kFittedError = 10 * kEpsilon;
// As shares of the centred response: a residual under the first always counts as interpolation, and
// huge coefficients excuse none over the second.
inline constexpr double kNegligibleResidual = 1e-10, kLargestExcusedResidual = 1e-4;

// An estimated singular value must pass the cut by this factor, since the estimate is from above.
inline constexpr double kClearOfCut = 10;

// Shares of the largest singular value. Those under the cut count as 0, and a design with none
// between the cut and kRegular is regular.
inline constexpr double kRankCut = 1e-13, kRegular = 1e-9;

// A fit at lambda = 0 may leave kExcessShare of |b|^2 more than least squares on the singular
// values above kReferenceCut does.
inline constexpr double kReferenceCut = 1e-10, kExcessShare = 0.01;

// Products of four values must neither overflow nor underflow.
inline constexpr double kLargestScale = 1e60, kSmallestScale = 1e-60;

// A spread within this share of the mean is only the last few bits, as between 0.3 and 0.1 + 0.2.
inline constexpr double kConstantSpread = 4 * kEpsilon;
// A variance about a point whose squared distance from the mean is at most this many variances
// loses under three bits.
inline constexpr double kNearAnchor = 4;

// The share of a large mean that becomes a column's unit, which puts its error at half the cut.
inline constexpr double kUnitShareOfMean = 2 * kEpsilon / kRankCut;
// Pivots under this share of the largest singular value are rounding error. A few of them are still
// taken, which keeps the directions near the cut as exact as can be.
inline constexpr double kPivotError = 16 * kEpsilon;
inline constexpr Index kPivotsPastRounding = 8;

// ---- The certificate ----

// The rounding error of a correlation, as a share of the size of its terms.
inline constexpr double kRoundingLevel = 10 * kEpsilon;
// A solution leaves this share of the rounding level to the rounding of whoever checks it.
inline constexpr double kCheckersShare = 0.25;
// Below this share of the largest lambda, rounding in the residual begins to hide the penalty.
inline constexpr double kLeastVisibleLambda = 1e-9;
// The share of |y| that may be lost where the intercept cancels the columns' means.
inline constexpr double kLargestCancellation = 0.02;
// Sums of more terms than this are added in stretches, which bounds their rounding error.
inline constexpr Index kLongestPlainSum = 256;
// Two columns are duplicates if they differ by this share of their norm. Their fingerprints then
// differ by less than the second share.
inline constexpr double kDuplicateDistance = 64 * kEpsilon, kFingerprintGap = 1e-13;
// The rows confirm a solution from cross products if its kkt there is higher by at most this share
// of tol, and its mean square agrees to the second share.
inline constexpr double kConfirmedKkt = 0.1, kConfirmedSquares = 1e-10;

// Covers the few roundings of a bound that is computed in single precision.
inline constexpr double kFloatNoise = 1e-6;

// Such a bound is never below this, under which its terms could underflow.
inline constexpr double kLeastFloatBound = 1e-30;
// The rows confirm a path from cross products at these shares of its length.
inline constexpr double kConfirmedShares[] = {0.5, 0.75, 0.9, 1};

// An unpenalised column stays at 0 if no more than this share of it is off the span of those
// before. The certificate still judges it.
inline constexpr double kLeastFreeLength = 1e-7;

// ---- The active-set engine ----

// A swept tableau cannot tell an eigenvalue under this share from 0, nor an entry of T_AN under the
// second share from rounding error.
inline constexpr double kLeastSweptEigenvalue = 1e-12, kSweptResolution = 1e-7;
// The same for the orthogonal tableau, where the first is a share of a column and not of its
// square.
inline constexpr double kLeastOrthogonalLength = 16 * kEpsilon, kOrthogonalResolution = 1e-11;
// Beyond this variance inflation, a new column is regressed twice.
inline constexpr double kLargestPlainInflation = 1e4;
// Pivoting leaves alone this share of tol, which it never takes to be above the second number, and
// the third share of the residual.
inline constexpr double kSlackShare = 0.02, kLoosestPivotingTol = 1e-8, kSlackNoise = 2 * kEpsilon;
// The share of tol that the ridge term's lag may leave, and the noise in the lag itself.
inline constexpr double kLagShare = 0.7, kLagNoise = 8 * kEpsilon;
// Refinement has converged within this multiple of the slack. One step on a sound tableau leaves no
// more than the second share of the error, and a step that leaves the third is the last.
inline constexpr double kRefinedSlacks = 100, kSoundStep = 1e-5, kUselessStep = 0.5;
inline constexpr int kMostRefinementSteps = 12;
// How often pivoting and refinement take turns at one lambda.
inline constexpr int kMostRefinedSolves = 4;
// After this many failed rounds in a row the tableau is rebuilt, then made orthogonal, then given
// up.
inline constexpr int kFailuresToRebuild = 2, kFailuresToOrthogonalise = 3, kFailuresToGiveUp = 13;
// The endpoint may be missed this often on a swept tableau. A spoilt basis counts for half of that.
inline constexpr int kMostMissedEndpoints = 20;
// Bounds on the pivots of one solve and the rounds between two solutions, which only a fault
// reaches.
inline constexpr Index kPivotsPerSlot = 30, kSparePivots = 100, kSpareRounds = 2000;
// An update of a snapshot whose pivot is below this would cost the active columns their rank.
inline constexpr double kLeastUpdatePivot = 1e-5;
// A knot is confirmed this share of lambda below it. A fall by the second share counts as progress.
inline constexpr double kKnotProbe = 1e-11, kKnotProgress = 1e-7;

// ---- Coordinate descent ----

// Single precision counts in this share of the terms of a residual, so that moves of their size and
// of their rounding error both have squares within its range. Numbers beyond the second are cut
// back to it, since no move comes near them.
inline constexpr double kFloatUnit = 1e-8, kLargestFloat = 1e18;
// Cycles stop at this share of the certificate's rounding level.
inline constexpr double kCycleNoiseShare = 0.2;
// The l1 term is raised by the lesser of these shares, of tol and of itself. A column that ties
// with its threshold then stays at 0, whatever the rounding.
inline constexpr double kTieShareOfTol = 1e-3, kTieShare = 1e-13;
// A violation under this share of the distance moved may be hidden by rounding.
inline constexpr float kFloatResolution = 2 * std::numeric_limits<float>::epsilon();
// Two directions whose squared sine is below this span no plane in single precision.
inline constexpr float kLeastSquaredSine = 1e-4F;

// ---- Newton's method on the dual ----

// The engine gives up after this many steps at one lambda, or batches with no certified solution.
inline constexpr Index kMostDualSteps = 200;
inline constexpr int kMostDualSetbacks = 4;

// ---- Lanczos's method ----

// The share of tol that the residual of ridge's linear system may take.
inline constexpr double kLanczosShare = 0.1;
// An interpolator is solved for, and then refined against the data, this often in all.
inline constexpr int kMostInterpolatingSolves = 3;

// ---- Newton's method ----

// Violations are brought within this share of tol. At lambda = 0 they are measured against the
// second share of the largest possible correlation, so that the coefficients are as exact as tol.
inline constexpr double kNewtonShare = 0.9, kUnpenalisedShare = 1e-3;
// An objective that rises by less than this share of its terms may have fallen.
inline constexpr double kObjectiveNoise = 100 * kEpsilon;
// A row's weight counts as at least this where it is a divisor.
inline constexpr double kLeastRowWeight = 1e-300;
// The least curvature that a diagonal step assumes, and what is added to a matrix, as shares of the
// typical one. They keep steps finite.
inline constexpr double kLeastCurvature = 1e-6, kDamping = 1e-13;
// Pivots as shares of their diagonal entries: the least that is shared among lanes, the one under
// which a column depends on others, and the least of all.
inline constexpr double kLeastSharedPivot = 1e-7, kDependentPivot = 1e-10, kLeastPivot = 1e-14;
// Damping grows by this factor until a factorisation succeeds.
inline constexpr double kDampingGrowth = 100;
// A coefficient stays at rest while its violation is under the first share of what is allowed, or
// the second of the largest violation.
inline constexpr double kEnteringSlack = 0.1, kRoughSlack = 1e-3;
// A polynomial through solutions needs their values of lambda to differ by this share.
inline constexpr double kLeastScoutSpacing = 1e-6;
// A block whose pull is within this share of moving it is tied.
inline constexpr double kTiedShare = 1e-6;
// A lane fails after this many iterations with exact steps. One whose working set is too large for
// those fails after the second number of renewals.
inline constexpr Index kMostExactIterations = 2000, kMostMetricRenewals = 300;
// Until then, the rounding level lets the terms of eta grow by this factor from a lane's start.
inline constexpr double kTrustedGrowth = 10;
// A linear predictor is on the edge of its domain if it is within this share of its terms.
inline constexpr double kEdgeShare = 1e-12;
// A model of up to this many coefficients tries them all before it ends there.
inline constexpr Index kMostSlotsAtEdge = 500;

// The tests for a minimum look this far along the coefficients, and along their flat part. That has
// under the third share of the null fit's curvature, and is filtered out in so many passes.
inline constexpr double kFarScale = 1e8, kFarFlatScale = 100, kFlatCurvature = 1e-8;
inline constexpr int kFlatPasses = 4;
// There is no flat part unless a row has under this share of the mean curvature.
inline constexpr double kFlatRow = 1e-6;
// A loss has not risen within the first share, and has if it is the second multiple of that.
inline constexpr double kFlatLoss = 1e-12, kVisibleLoss = 100;
// There is a minimum if the Hessian's least eigenvalue is above this share of its diagonal, and
// Newton's step changes eta by less than the second number.
inline constexpr double kSoundCurvature = 1e-9, kSettledEta = 1e-3;
// Up to this many multiply-adds, a problem is tested even if no row is flat. The exact test takes a
// matrix of up to the second number of entries.
inline constexpr double kSmallRecession = 1e6, kLargestRecession = 1 << 24;
// In that test, a column within the first share of the span of others lies in it, and a limit's row
// has the second size.
inline constexpr double kRecessionCut = 1e-12, kLimitGain = 1e-3;
// A direction counts if it is this many times its rounding error, or has the second length. The
// search takes at most so many rounds for each column.
inline constexpr double kVisibleRecession = 1e4, kSureRecession = 0.5;
inline constexpr Index kRecessionRounds = 50;

// ---- Newton's steps in single precision ----

// The share by which the diagonal of Anderson's normal equations is raised.
inline constexpr double kBlendDamping = 1e-6;
// The least rho of the splitting, on columns of norm 1.
inline constexpr double kLeastShift = 1e-6;
// A row with under the first share of the curvature has none, which keeps subnormal numbers out. A
// column has at least the second share of its terms.
inline constexpr double kLeastFloatWeight = 1e-14;
inline constexpr float kLeastFloatCurvature = 1e-6F;

// ---- Losses ----

// A row's shares of the classes sum to 1 within this.
inline constexpr double kShareSum = 1e-8;
// A curvature that is negative by less than this share of the largest is 0 to rounding.
inline constexpr double kNegativeCurvature = 1e-12;
// A curvature that is not given is measured over this share of eta.
inline constexpr double kDifferenceStep = 1e-6;

// ---- The end of the path ----

// The rounding in a residual, as a share of its terms before centring.
inline constexpr double kDataRounding = 2 * kEpsilon;
// The rounding in a fit, as a share of its terms. That of the data as given excuses at most the
// second share of |y|, and the last zeros may move the fit by the third number of such noises.
inline constexpr double kFitNoise = 4 * kEpsilon, kMostDataNoise = 1e-11, kNoisesOfFinish = 4;
// A cosine with the residual below this counts as 0. lm() gives up on a column 1e5 times sooner.
inline constexpr double kOrthogonal = 1e-12;
// A column inherits the rounding of others whose means are up to this many times their spreads.
inline constexpr double kMostInheritedMean = 1e4;
// A segment is tested on the data if it ends within these looser shares: of its own length, of the
// fit's terms, and of kOrthogonal.
inline constexpr double kPlausibleShare = 1e-4, kPlausibleNoise = 1e-13,
                        kPlausibleOrthogonality = 1e3;
// Refinement at 0 stops at this share of the fit's terms.
inline constexpr double kRefinedFloor = 1e-9 * kEpsilon;
// A residual above this share of |y| has its correlations summed in extended precision.
inline constexpr double kLargeResidual = 1e-8;
// A coefficient whose part of the fit is above this share is never taken for a rounded 0.
inline constexpr double kVanishingShare = 1e-6;
// No knot lies below this share of the first, even where the columns' scales are far apart.
inline constexpr double kLowestKnot = 1e-120;
// The search for the endpoint ends after this many rounds in which lambda kept the second share of
// its value, or after the third number of pivots for each row or column, and for the fourth more.
inline constexpr Index kMostStalledRounds = 200;
inline constexpr double kStalledFall = 0.99;
inline constexpr Index kMostPivotsPerColumn = 60, kSpareColumns = 20;
// The residual of terms larger than this, relative to y, is mostly rounding error.
inline constexpr double kLargestTerms = 1e-4 / kEpsilon;
// Beyond this condition number, a lambda that rounding hides goes straight to the row space.
inline constexpr double kLargestDirectCondition = 1e5;
// A solution whose kkt is above this holds only to a rounding level that could hide a smaller
// penalty.
inline constexpr double kBlurredKkt = 1e-4;
// A tableau that inverts its Gram matrix to this share proves the rank, unless a column's mean is
// beyond the second multiple of its spread, where rounding error could pass for data.
inline constexpr double kProvenInverse = 1e-3, kLargestProvenMean = 1e7;
// A sample of the design whose Gram matrix has no eigenvalue under this proves full rank.
inline constexpr double kLeastSampleEigenvalue = 1e-8;
// An elastic net's endpoint is reached once the fit is this share of |y| from least squares. A kkt
// above the second number then means that rounding has hidden the penalty.
inline constexpr double kEndpointGap = 1e-12, kLargestMultiplierKkt = 1e-6;
inline constexpr int kMostMultiplierSteps = 300;
// A cosine with the residual above this holds a coefficient at its limit.
inline constexpr double kPinningPush = 1e-9;
// Knots are traced from this multiple of the first lambda. Below the second share of it, the
// endpoint tells where those of rounding errors begin.
inline constexpr double kAboveFirstKnot = 1.01, kDeepKnots = 1e-6;

// ---- The row space ----

// A column seeds the basis only through a pivot of this share of its row, so that the basis starts
// well conditioned.
inline constexpr double kSafeSeedPivot = 1e-4;
// The inverse of a basis is made afresh once its rows have shrunk by this factor, since it keeps
// the errors of the worst basis that it has passed through.
inline constexpr double kLargestInverseFall = 1e5;
// Passes that correct the basic values after that. The second removes the error of the first.
inline constexpr int kBasicCorrections = 2;
// What is under this share of its rounding level is noise, which no step should chase.
inline constexpr double kNoiseShare = 0.25;
// What is left of a value that a step cancels to this share is rounding error.
inline constexpr double kCancelledShare = 2 * kEpsilon;
// Violations under this share of the tolerance are left alone. A looser tolerance than the second
// buys nothing, since the penalty would no longer be the least.
inline constexpr double kProgramSlack = 0.02, kLoosestProgramTolerance = 1e-8;
// A moving variable becomes basic once it feels this much more curvature, as a root, through a
// basic one than of its own. That bounds the Newton system's condition number.
inline constexpr double kLargestCurvatureRatio = 4;
// Each Newton step gains many digits, so more of them in a row only chase rounding error.
inline constexpr int kMostProgramNewtonSteps = 12;
// A program gives up after this many fresh inverses. Exchanges that go on after the first few are
// driven by rounding error.
inline constexpr int kMostRenewals = 12, kPatientRenewals = 3;
// It also gives up, as cycling, after a number of steps that grows with its size.
inline constexpr Index kProgramSteps = 2000, kProgramStepsPerRow = 200, kProgramStepsPerColumn = 20;

// Coefficients this much larger than least squares needs may be fitting rounding errors.
inline constexpr double kLargestCoefficientGrowth = 1e3;
// The data confirm least squares to this many rounding levels, and to this many times the strongest
// direction left out.
inline constexpr double kLeastSquaresLevels = 10, kLeftOutFactor = 2;
// With penalty factors or units that span more than these, the rounding error of one coefficient
// could outweigh the penalty of another.
inline constexpr double kSteepFactors = 1e5, kSteepUnits = 1e12;
// On the way to 0, lambda falls by a factor between these, to land near the rounding level.
inline constexpr double kFastestApproach = 1e-6, kSlowestApproach = 0.1;
inline constexpr int kMostApproachSteps = 60;
// At 0 the constraints hold a column at its limit anyway, and a push under this share of the misfit
// may be only noise.
inline constexpr double kWeakPush = 1e-9;
// A vanishing lambda falls by this factor at each step. The last is far below any rounding level.
inline constexpr double kVanishingFall = 1e-3;
inline constexpr int kMostVanishingSteps = 12;
// Each step at least halves a charge, and most settle in a few.
inline constexpr int kMostChargeSteps = 30;
// The charges that are tried, in rounding levels. The least that serves bends the penalty least.
inline constexpr double kLightCharge = 0.5, kFullCharge = 2, kHeavyCharge = 20;
// A direction stronger than this share of the largest, which lm() would keep, is never given up.
inline constexpr double kWeakestKeptDirection = 1e-7;
// No digit of a solution depends on a penalty under this share of the response.
inline constexpr double kNegligiblePenalty = 1e-80;

// ---- Cross-validation ----

// A summary forgets rows far lighter than this share of the heaviest, so the rows are used instead.
inline constexpr double kLightestSummarised = 1e-30;
// A summary stands for its rows only if each column that varies is this share of its spread from
// the span of those before it, and its spread is this share of its mean and far from underflow.
inline constexpr double kLeastSummaryDistance = 1e-4, kLeastSummaryVariation = 1e-6;
inline constexpr double kLeastSummarySpread = 1e-40;

}  // namespace interpolasso::rounding

#endif  // INTERPOLASSO_BASE_ROUNDING_H_
