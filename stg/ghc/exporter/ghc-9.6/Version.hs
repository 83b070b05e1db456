-- | The code that is specific to GHC 9.6.
module Version (module Version, module Since96) where

import Control.Monad.IO.Class (liftIO)

import qualified GHC
import GHC.Core.DataCon (DataCon)
import GHC.Core.TyCon (PrimRep (..))
import GHC.Driver.Config.Diagnostic (initDiagOpts, initPrintConfig)
import GHC.Driver.Errors (handleFlagWarnings)
import GHC.Stg.Syntax (CgStgExpr, GenStgRhs (..), StgArg, UpdateFlag)
import GHC.Types.Id (Id)
import GHC.Types.SrcLoc (Located, RealSrcSpan)
import GHC.Types.Tickish (GenTickish (..))

import Since96

parseFlags :: GHC.DynFlags -> [Located String] -> GHC.Ghc (GHC.DynFlags, [Located String])
parseFlags before arguments = do
  logger <- GHC.getLogger
  (flags, operands, warnings) <- GHC.parseDynamicFlags logger before arguments
  (flags, operands) <$ liftIO (handleFlagWarnings logger (initPrintConfig flags) (initDiagOpts flags) warnings)

getSourceNote :: GenTickish pass -> Maybe (RealSrcSpan, String)
getSourceNote (SourceNote position name) = Just (position, name)
getSourceNote _ = Nothing

makeSourceNote :: RealSrcSpan -> String -> CoreTick
makeSourceNote = SourceNote

splitRhs :: CgStgRhs -> Either (DataCon, [StgArg]) (UpdateFlag, [Id], CgStgExpr)
splitRhs (StgRhsCon _ con _ _ arguments) = Left (con, arguments)
splitRhs (StgRhsClosure _ _ update parameters body) = Right (update, parameters, body)

isLiftedRep, isUnliftedRep :: PrimRep -> Bool
isLiftedRep = (== LiftedRep)
isUnliftedRep = (== UnliftedRep)
