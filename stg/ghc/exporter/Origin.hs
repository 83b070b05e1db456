-- | Attributes generated code to the source function that it came from.
--
-- Note [Origins]
-- With @-g@, GHC attaches a source note to each expression, but it then optimises slightly
-- differently. So an ordinary build has only the positions of definitions. GHC's optimiser loses
-- many of those positions but usually keeps the names, so positions are recovered by name. Code
-- without such a name is attributed to the first definition that reaches it.
module Origin
  (Origin (..), Definition (..), Definitions, definitionsByName, topLevelOrigins, localOrigin, displayName) where

import Control.Applicative ((<|>))
import Data.Char (isDigit)
import Data.List (dropWhileEnd, find, intercalate, stripPrefix, tails)
import qualified Data.List as List
import Data.Map.Strict (Map)
import qualified Data.Map.Strict as Map
import Data.Maybe (fromMaybe, isJust, isNothing, listToMaybe, mapMaybe)

import Api

data Origin = Origin {originPlace :: RealSrcSpan, originFunction :: String}

-- | A definition in the parsed source.
data Definition = Definition
  { definedWithin :: Maybe String -- ^ The top-level definition that a local one lies in.
  , definedName :: String
  , definedAt :: RealSrcSpan
  }

type Definitions = Map String [Definition]

definitionsByName :: [Definition] -> Definitions
definitionsByName definitions = Map.fromListWith (++) [(definedName d, [d]) | d <- definitions]

topLevelOrigins :: Definitions -> [(Id, Rhs)] -> VarEnv Origin
topLevelOrigins definitions pairs = List.foldl' claim (mkVarEnv placed) (placed ++ strays)
  where
    placed = [(var, origin) | (var, _) <- pairs, Just origin <- [defined definitions Nothing var <|> own var]]
    own var = (`Origin` plainName var) <$> realSpan (nameSrcSpan (idName var))
    strays = [(var, Origin (fileStart at) (plainName var)) | (_, Origin at _) <- take 1 placed, (var, _) <- pairs]
    bodies = mkVarEnv pairs
    claim known (var, fallback) =
      let origin = fromMaybe fallback (lookupVarEnv known var) in inheritOrigin origin known var
    inheritOrigin origin known var =
      List.foldl' (visit origin) (extendVarEnv known var origin) (maybe [] usedIds (lookupVarEnv bodies var))
    visit owner known var
      | isJust (lookupVarEnv known var) || isNothing (lookupVarEnv bodies var) = known
      | otherwise = inheritOrigin (fromMaybe owner (defined definitions (Just owner) var)) known var

-- | The origin of a local function or thunk, if it is more precise than the enclosing origin.
localOrigin :: Definitions -> Maybe Origin -> Id -> Expr -> Maybe Origin
localOrigin _ _ _ (StgTick tick _) | Just (at, name) <- sourceNote tick = Just (Origin at name)
localOrigin definitions outer var _ = outer >> defined definitions outer var

-- | The definition that a variable is named after: one near its owner, or else the only one. GHC
-- adds digits to make names differ.
defined :: Definitions -> Maybe Origin -> Id -> Maybe Origin
defined definitions owner var = originOf <$> (named name <|> named (dropWhileEnd isDigit name))
  where
    name = plainName var
    named key = let candidates = Map.findWithDefault [] key definitions in
      find isNear candidates <|> find (isNothing . definedWithin) candidates <|> sole key candidates
    isNear d = isJust owner && definedWithin d == fmap (takeWhile (/= '.') . originFunction) owner
    sole key [d] | key /= "go" = Just d -- a go is often inlined from a library
    sole _ _ = Nothing
    originOf (Definition within own at) = Origin at (intercalate "." (maybe id (:) within [own]))

-- | Strips the affixes of workers, specialisations, lifted lambdas, methods and kept names.
plainName :: Id -> String
plainName var = last (name : [rest | suffix <- tails name, Just rest@(_ : _) <- [unmark suffix]])
  where
    name = getOccString var
    unmark suffix = listToMaybe (mapMaybe (`stripPrefix` suffix) ["$w", "$s", "$l", "$c", "$n", "poly_"])

-- | The name that the inspector shows for a variable. GHC names an anonymous argument @sat@.
displayName :: Id -> String
displayName var = if getOccString var == "sat" then "_" else getOccString var
